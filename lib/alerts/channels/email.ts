import { sendMail } from "@/lib/gate/transports/smtp";
import type { Message } from "../message";
import { chatTitle, plainBody } from "./chat-text";
import { type Failure, SEND_OPTIONS } from "./failure";
import type { ChannelOf } from "./settings";

/** Plain text only. The Message-ID is the same on every attempt, so that a mail program can fold a repeat. */
export async function sendEmail(channel: ChannelOf<"email">, message: Message): Promise<Failure | null> {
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
