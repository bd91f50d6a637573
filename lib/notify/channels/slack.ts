import type { ChannelOf } from "@/lib/model/config/channels";
import type { Notification } from "@/lib/model/notification";
import { postHttp } from "@/lib/outbound/http";
import { chatBody, chatTitle } from "./chat-text";
import { httpFailure, SEND_OPTIONS, type SendFailure } from "./failure";

export async function sendSlack(
  channel: ChannelOf<"slack">,
  message: Notification,
  now: number,
): Promise<SendFailure | null> {
  // Unescaped, a checker named <!channel> would page the whole room.
  const text = `${chatTitle(message)}\n${chatBody(message)}`
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
  const body = JSON.stringify({ text, mrkdwn: false, unfurl_links: false, unfurl_media: false });
  const delivery = await postHttp(channel.slack, body, SEND_OPTIONS);
  return httpFailure(delivery, now, delivery.response?.body.match(/^[a-z_]{1,60}$/)?.[0]);
}
