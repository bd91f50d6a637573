import type { CheckerAnswer } from "@/lib/model/canary/planted";
import type { ViaSettings } from "@/lib/model/config/canaries";
import { postHttp } from "@/lib/outbound/http";
import type { CallOptions, Question } from "./call";
import { inconclusive, readReply } from "./read-reply";

export async function askHttp(
  url: string,
  via: ViaSettings,
  question: Question,
  options: CallOptions,
): Promise<CheckerAnswer> {
  const { timeoutMs, maxOutputBytes: maxResponseBytes, signal } = options;
  const sending = { headers: via.headers, timeoutMs, maxResponseBytes, signal };
  const { outcome, detail = "", response } = await postHttp(url, JSON.stringify(question), sending);
  if (outcome !== "sent" || !response) return inconclusive(detail);
  if (response.truncated) return inconclusive(`The reply broke off, or ran past ${maxResponseBytes} bytes.`);
  return readReply(response.body, via);
}
