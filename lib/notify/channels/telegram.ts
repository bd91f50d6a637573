import { z } from "zod";
import type { ChannelOf } from "@/lib/model/config/channels";
import type { Notification } from "@/lib/model/notification";
import { postHttp } from "@/lib/outbound/http";
import { chatBody, chatTitle } from "./chat-text";
import { httpFailure, SEND_OPTIONS, type SendFailure } from "./failure";

const answerSchema = z.object({
  ok: z.boolean(),
  description: z.string().optional(),
  parameters: z.object({ retry_after: z.number().optional(), migrate_to_chat_id: z.number().optional() }).optional(),
});

/** With no `parse_mode`, nothing in the text is markup. */
export async function sendTelegram(
  channel: ChannelOf<"telegram">,
  message: Notification,
  now: number,
): Promise<SendFailure | null> {
  const url = `${channel.api_url.replace(/\/+$/, "")}/bot${channel.telegram}/sendMessage`;
  const post = async (chat: string) => {
    const body = JSON.stringify({
      chat_id: chat,
      message_thread_id: channel.thread_id,
      text: `${chatTitle(message)}\n${chatBody(message)}`,
      link_preview_options: { is_disabled: true },
      disable_notification: message.urgency === "quiet",
    });
    const delivery = await postHttp(url, body, SEND_OPTIONS);
    return { delivery, answer: readAnswer(delivery.response?.body) };
  };

  const first = await post(channel.chat_id);
  const movedTo = first.answer?.parameters?.migrate_to_chat_id;
  const { delivery, answer } = movedTo ? await post(String(movedTo)) : first;
  if (answer?.ok) return null;
  const reason = answer?.description?.replaceAll(channel.telegram, "(token)").slice(0, 200);
  const failure = httpFailure(delivery, now, reason) ?? { error: "The answer was not Telegram's `ok`." };
  const seconds = answer?.parameters?.retry_after;
  return seconds ? { ...failure, waitMs: seconds * 1000 } : failure;
}

function readAnswer(body = ""): z.infer<typeof answerSchema> | undefined {
  try {
    return answerSchema.parse(JSON.parse(body));
  } catch {
    return undefined;
  }
}
