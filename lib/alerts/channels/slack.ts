import { postHttp } from "@/lib/gate/transports/http";
import type { Message } from "../message";
import { chatBody, chatTitle } from "./chat-text";
import { type Failure, httpFailure, SEND_OPTIONS } from "./failure";
import type { ChannelOf } from "./settings";

export async function sendSlack(channel: ChannelOf<"slack">, message: Message, now: number): Promise<Failure | null> {
  // Unescaped, a checker named <!channel> would page the whole room.
  const text = `${chatTitle(message)}\n${chatBody(message)}`
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
  const body = JSON.stringify({ text, mrkdwn: false, unfurl_links: false, unfurl_media: false });
  const delivery = await postHttp(channel.slack, body, SEND_OPTIONS);
  return httpFailure(delivery, now, delivery.response?.body.match(/^[a-z_]{1,60}$/)?.[0]);
}
