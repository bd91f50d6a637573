import { Webhook } from "standardwebhooks";
import type { ChannelOf } from "@/lib/model/config/channels";
import type { Notification } from "@/lib/model/notification";
import { postHttp } from "@/lib/outbound/http";
import { httpFailure, SEND_OPTIONS, type SendFailure } from "./failure";

/** As Standard Webhooks has it: the id and the body are the same on every attempt, and the signature is fresh. */
export async function sendWebhook(
  channel: ChannelOf<"webhook">,
  message: Notification,
  now: number,
): Promise<SendFailure | null> {
  const { id, type, at, title, lines, link, evidence, data } = message;
  const body = JSON.stringify({
    type,
    timestamp: new Date(at).toISOString(),
    data: { title, lines, link, evidence, ...data },
  });
  const signatures = channel.secret.map((secret) => new Webhook(secret).sign(id, new Date(now), body));
  const headers = {
    ...channel.headers,
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now / 1000)),
    ...(signatures.length > 0 && { "webhook-signature": signatures.join(" ") }),
  };
  return httpFailure(await postHttp(channel.webhook, body, { ...SEND_OPTIONS, headers }), now);
}
