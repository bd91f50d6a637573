import type { ChannelOf } from "@/lib/model/config/channels";
import type { Notification } from "@/lib/model/notification";
import { postHttp } from "@/lib/outbound/http";
import { chatBody, chatTitle } from "./chat-text";
import { httpFailure, SEND_OPTIONS, type SendFailure } from "./failure";

const PRIORITIES = { high: 4, normal: 3, quiet: 1 };

/** As JSON, since a header cannot carry every name. ntfy reads JSON only at the server's root. */
export async function sendNtfy(
  channel: ChannelOf<"ntfy">,
  message: Notification,
  now: number,
): Promise<SendFailure | null> {
  const root = new URL(channel.ntfy);
  const segments = root.pathname.split("/").filter(Boolean);
  const topic = segments.pop();
  root.pathname = [...segments, ""].join("/");
  const body = JSON.stringify({
    topic,
    title: chatTitle(message),
    message: chatBody(message),
    priority: PRIORITIES[message.urgency],
    click: message.link,
  });
  const headers = channel.token ? { authorization: `Bearer ${channel.token}` } : undefined;
  return httpFailure(await postHttp(root.href, body, { ...SEND_OPTIONS, headers }), now);
}
