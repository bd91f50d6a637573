import type { Channel } from "@/lib/model/config/channels";
import type { Notification } from "@/lib/model/notification";
import { sendEmail } from "./email";
import type { SendFailure } from "./failure";
import { sendNtfy } from "./ntfy";
import { sendSlack } from "./slack";
import { sendTelegram } from "./telegram";
import { sendWebhook } from "./webhook";

/** One attempt. Null means that it arrived. */
export function sendThrough(channel: Channel, message: Notification, now: number): Promise<SendFailure | null> {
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
