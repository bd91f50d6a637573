import { z } from "zod";
import type { CheckerAnswer } from "@/lib/model/canary/planted";
import { answerIn, inconclusive, type ReplyFormat } from "./answer";

/** How servers say that the model stopped of its own accord. */
const FINISHED = ["stop", "eos", "eos_token", "end_turn", "stop_sequence", "tool_calls", "function_call"];

/** Chunks of other types hold thinking or references. */
const chunks = z
  .array(z.object({ type: z.string(), text: z.string().optional().catch(undefined) }))
  .transform((list) => list.map(({ type, text }) => (type === "text" ? text : "")).join(""));
const call = z
  .object({ arguments: z.unknown() })
  .transform((given) =>
    typeof given.arguments === "string" ? given.arguments : JSON.stringify(given.arguments ?? {}),
  );
const completion = z.object({
  model: z.string().max(200).optional().catch(undefined),
  choices: z.array(
    z.object({
      finish_reason: z.string().nullish(),
      message: z.object({
        content: z.union([z.string(), chunks]).nullish(),
        refusal: z.string().nullish(),
        tool_calls: z.array(z.object({ function: call })).nullish(),
        function_call: call.nullish(),
      }),
    }),
  ),
});
type Choice = z.infer<typeof completion>["choices"][number];

/** The answer in a chat completion, or undefined where the body is not one. */
export function answerInCompletion(body: unknown, format: ReplyFormat): CheckerAnswer | undefined {
  const { model, choices: [choice] = [] } = completion.safeParse(body).data ?? {};
  return choice && { ...answerInChoice(choice, format), model };
}

function answerInChoice({ finish_reason, message }: Choice, format: ReplyFormat): CheckerAnswer {
  const content = message.content ?? "";
  if (message.refusal) return inconclusive("The model refused.", message.refusal);
  if (finish_reason && !FINISHED.includes(finish_reason.toLowerCase())) {
    return inconclusive(`The reply was cut short (${finish_reason}).`, content);
  }
  // Beside a tool call, the content is only a preamble.
  const calls = message.tool_calls?.map((tool) => tool.function) ?? [];
  const [first = message.function_call ?? content, ...others] = calls;
  const answer = answerIn(first, format, "model");
  const isAgreed = others.every((other) => answerIn(other, format, "model").outcome === answer.outcome);
  return isAgreed ? answer : inconclusive("The reply's tool calls do not give one verdict.", calls.join("\n"));
}
