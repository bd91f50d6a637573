import type { Message } from "../message";
import { sendEmail } from "./email";
import type { Failure } from "./failure";
import { sendNtfy } from "./ntfy";
import type { Channel } from "./settings";
import { sendSlack } from "./slack";
import { sendTelegram } from "./telegram";
import { sendWebhook } from "./webhook";

/** One attempt. Null means that it arrived. */
export function sendThrough(channel: Channel, message: Message, now: number): Promise<Failure | null> {
  switch (channel.kind) {
    case "webhook":
      return sendWebhook(channel, message, now);
    case "slack":
      return sendSlack(channel, message, now);
    case "telegram":
      return sendTelegram(channel, message, now);
    case "ntfy":
      return sendNtfy(channel, message, now);
    case "email":
      return sendEmail(channel, message);
  }
}
