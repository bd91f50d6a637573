import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { messageOf, UserError } from "@/lib/base/errors";
import { contentText } from "@/lib/model/canary/content";
import type { CheckerAnswer } from "@/lib/model/canary/planted";
import type { OpenaiSettings, ViaSettings } from "@/lib/model/config/canaries";
import { embeddedJson } from "@/lib/model/rows/columns";
import type { HttpDelivery } from "@/lib/outbound/http";
import { postHttp, retryAfter } from "@/lib/outbound/http";
import { notStoreFile } from "@/lib/store/work/store-files";
import { inconclusive } from "./answer";
import type { CallOptions, Question } from "./call";
import { answerInCompletion } from "./completion";

const PLACEHOLDER = /\{\{\s*(content|maker|proposal)\s*\}\}/g;
const ATTEMPTS = 3;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 10_000;

/** Only the code: a server's message may quote the key. */
const failure = z.object({ error: z.object({ code: z.string().regex(/^\w{1,60}$/) }) });

export async function askOpenai(
  settings: OpenaiSettings,
  via: ViaSettings,
  question: Question,
  options: CallOptions,
): Promise<CheckerAnswer> {
  const { dir, timeoutMs, maxOutputBytes: maxResponseBytes, signal } = options;
  const url = completionsUrl(settings.base_url);
  const headers = settings.api_key ? { authorization: `Bearer ${settings.api_key}` } : undefined;
  const deadline = Date.now() + timeoutMs;
  try {
    const messages = messagesFor(readPrompt(settings, dir), question);
    const body = JSON.stringify({ ...settings.options, model: settings.model, messages, stream: false });
    for (let attempt = 1; ; attempt++) {
      const delivery = await postHttp(url, body, {
        headers,
        timeoutMs: Math.max(1, deadline - Date.now()),
        maxResponseBytes,
        signal,
      });
      const wait = attempt < ATTEMPTS ? waitBeforeRetry(delivery, attempt) : undefined;
      if (wait === undefined || Date.now() + wait >= deadline) return answerTo(delivery, via, options);
      await sleep(wait, undefined, { signal });
    }
  } catch (error) {
    return inconclusive(`The request failed: ${messageOf(error)}`);
  }
}

/** Undefined where trying again is no use, or the server asks for too long a wait. */
function waitBeforeRetry({ response }: HttpDelivery, attempt: number): number | undefined {
  const isPassing = !response || response.status >= 500 || [408, 409, 429].includes(response.status);
  const asked = Number(response?.headers.get("retry-after-ms")) || retryAfter(response, Date.now());
  const wait = asked ?? FIRST_WAIT_MS * 2 ** (attempt - 1);
  return isPassing && wait <= LONGEST_WAIT_MS ? wait : undefined;
}

function answerTo(
  { outcome, detail = "", response }: HttpDelivery,
  via: ViaSettings,
  options: CallOptions,
): CheckerAnswer {
  if (!response) return inconclusive(detail);
  const reply = embeddedJson(response.body);
  if (outcome !== "sent") {
    const code = failure.safeParse(reply).data?.error.code;
    return inconclusive(`The server answered ${response.status}${code ? ` (${code})` : ""}.`);
  }
  if (response.truncated) return inconclusive(`The reply broke off, or ran past ${options.maxOutputBytes} bytes.`);
  return answerInCompletion(reply, via) ?? inconclusive("The reply is not a chat completion.");
}

export function readPrompt({ prompt }: OpenaiSettings, dir: string): string {
  try {
    return readFileSync(notStoreFile(path.resolve(dir, prompt)), "utf8");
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

/** Azure's address ends in `?api-version=…`, which must stay at the end. */
function completionsUrl(base: string): string {
  const url = new URL(base);
  url.pathname = `${url.pathname.replace(/\/+$/, "").replace(/\/chat\/completions$/, "")}/chat/completions`;
  return url.href;
}
