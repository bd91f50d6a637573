import type { ChannelOf } from "@/lib/model/config/channels";
import type { Notification } from "@/lib/model/notification";
import { sendMail } from "@/lib/outbound/smtp";
import { chatTitle, plainBody } from "./chat-text";
import { SEND_OPTIONS, type SendFailure } from "./failure";

/** Plain text only. The Message-ID is the same on every attempt, so that a mail program can fold a repeat. */
export async function sendEmail(channel: ChannelOf<"email">, message: Notification): Promise<SendFailure | null> {
  const sender = channel.from ?? channel.email[0] ?? "";
  const { reached: before = [] } = message;
  const to = channel.email.filter((address) => !before.includes(address));
  if (to.length === 0) return null;
  const mail = {
    sender,
    to,
    subject: `[Dissent] ${chatTitle(message)}`,
    text: plainBody(message),
    messageId: `${message.id}@${sender.split("@")[1]}`,
    headers: { "Auto-Submitted": "auto-generated" },
  };
  const { outcome, detail = "", accepted = [] } = await sendMail(channel.smtp, mail, SEND_OPTIONS);
  if (outcome === "sent") return null;
  const reached = [...before, ...accepted];
  if (reached.length === 0) return { error: detail };
  const missed = to.filter((address) => !reached.includes(address));
  return { error: `Partly sent: it has not reached ${missed.join(", ")}. ${detail}`, refused: true, reached };
}
