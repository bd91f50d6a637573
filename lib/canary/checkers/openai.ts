import { readFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { contentText } from "@/lib/canary/content";
import type { CheckerAnswer } from "@/lib/canary/planted";
import type { OpenaiSettings, ViaSettings } from "@/lib/canary/settings";
import { messageOf, UserError } from "@/lib/errors";
import type { CallOptions, Question } from "./call";
import { inconclusive, readReply } from "./read-reply";

const PLACEHOLDER = /\{\{\s*(content|maker|proposal)\s*\}\}/g;
const LONGEST_WAIT_MS = 10_000;

/** "Compatible" servers differ, so the reply is checked rather than trusted to be the SDK's type. */
const completion = z.object({
  model: z.string().max(200).optional().catch(undefined),
  choices: z.array(
    z.object({
      finish_reason: z.string().nullish(),
      message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }),
    }),
  ),
});

export async function askOpenai(
  settings: OpenaiSettings,
  via: ViaSettings,
  question: Question,
  options: CallOptions,
): Promise<CheckerAnswer> {
  const { default: OpenAI } = await import("openai");
  const timeout = AbortSignal.timeout(options.timeoutMs);
  const signal = options.signal ? AbortSignal.any([timeout, options.signal]) : timeout;
  const client = new OpenAI({
    baseURL: settings.base_url,
    // Left unset, the SDK would send this machine's OpenAI credentials to whatever server is named.
    apiKey: settings.api_key || "none",
    organization: null,
    project: null,
    logLevel: "off",
    fetch: limitedFetch(options.maxOutputBytes, Date.now() + options.timeoutMs),
  });
  try {
    const messages = messagesFor(readPrompt(settings, options.dir), question);
    const request = { ...settings.options, model: settings.model, messages, stream: false as const };
    return answerIn(await client.chat.completions.create(request, { signal }), via);
  } catch (error) {
    if (timeout.aborted) return inconclusive(`No answer within ${options.timeoutMs / 1000} s.`);
    // Not the server's message, which may quote the key.
    if (error instanceof OpenAI.APIError && error.status) {
      return inconclusive(`The server answered ${error.status}${error.code ? ` (${error.code})` : ""}.`);
    }
    return inconclusive(`The request failed: ${messageOf(error)}`);
  }
}

export function readPrompt({ prompt }: OpenaiSettings, dir: string): string {
  try {
    return readFileSync(path.resolve(dir, prompt), "utf8");
  } catch (error) {
    throw new UserError(`Cannot read the checker's prompt file: ${messageOf(error)}`);
  }
}

function messagesFor(prompt: string, question: Question) {
  const content = contentText(question.content);
  const filled = prompt.replace(PLACEHOLDER, (_, field: keyof Question) => contentText(question[field]));
  if (/\{\{\s*content\s*\}\}/.test(prompt)) return [{ role: "user" as const, content: filled }];
  return [
    { role: "system" as const, content: filled },
    { role: "user" as const, content },
  ];
}

function answerIn(reply: unknown, via: ViaSettings): CheckerAnswer {
  const { model, choices: [choice] = [] } = completion.safeParse(reply).data ?? {};
  if (!choice) return inconclusive("The reply is not a chat completion.");
  const { finish_reason, message } = choice;
  if (message.refusal) return { ...inconclusive("The model refused.", message.refusal), model };
  if (finish_reason && finish_reason !== "stop") {
    return { ...inconclusive(`The reply was cut short (${finish_reason}).`, message.content ?? ""), model };
  }
  // Open reasoning models put their thinking, with its second thoughts, before the answer.
  const said = message.content?.split("</think>").at(-1) ?? "";
  return { ...readReply(said, { ...via, prose: true }), model };
}

/** The SDK limits neither the size of a reply nor how long it obeys `Retry-After`. */
function limitedFetch(maxBytes: number, deadline: number): typeof fetch {
  return async (input, init) => {
    const response = await fetch(input, { ...init, redirect: "manual" });
    const headers = new Headers(response.headers);
    const after = headers.get("retry-after") ?? "0";
    const wait = Number(headers.get("retry-after-ms")) || Number(after) * 1000 || Date.parse(after) - Date.now();
    if (wait > Math.min(LONGEST_WAIT_MS, deadline - Date.now())) headers.set("x-should-retry", "false");
    let size = 0;
    const limit = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        size += chunk.length;
        if (size > maxBytes) throw new RangeError(`the reply ran past ${maxBytes} bytes.`);
        controller.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(limit), { status: response.status, headers });
  };
}
