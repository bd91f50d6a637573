import type { ChannelOf } from "@/lib/model/config/channels";
import type { Notification } from "@/lib/model/notification";
import { sendMail } from "@/lib/outbound/smtp";
import { chatTitle, plainBody } from "./chat-text";
import { SEND_OPTIONS, type SendFailure } from "./failure";

/** Plain text only. The Message-ID is the same on every attempt, so that a mail program can fold a repeat. */
export async function sendEmail(channel: ChannelOf<"email">, message: Notification): Promise<SendFailure | null> {
  const sender = channel.from ?? channel.email[0] ?? "";
  const mail = {
    sender,
    to: channel.email,
    subject: `[Dissent] ${chatTitle(message)}`,
    text: plainBody(message),
    messageId: `${message.id}@${sender.split("@")[1]}`,
    headers: { "Auto-Submitted": "auto-generated" },
  };
  const { outcome, detail = "" } = await sendMail(channel.smtp, mail, SEND_OPTIONS);
  return outcome === "sent" ? null : { error: detail };
}
