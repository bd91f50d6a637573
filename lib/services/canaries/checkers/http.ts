import type { CheckerAnswer } from "@/lib/model/canary/planted";
import type { ViaSettings } from "@/lib/model/config/canaries";
import { parseObject, valueAt } from "@/lib/model/replies/json";
import { postHttp } from "@/lib/outbound/http";
import { answerIn, inconclusive } from "./answer";
import type { CallOptions, Question } from "./call";
import { answerInCompletion } from "./completion";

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
  // A service may pass on its model's chat completion. One that gives a verdict of its own is read for that.
  const body = parseObject(response.body.trim());
  const hasVerdict = valueAt(body, via.field ?? "verdict") !== undefined;
  return (hasVerdict ? undefined : answerInCompletion(body, via)) ?? answerIn(response.body, via, "program");
}
