import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { DEFAULT_TIMEOUT_MS, type Delivery } from "./delivery";

export interface HttpOptions {
  /** `content-type` is `application/json` unless given here. */
  headers?: Record<string, string>;
  timeoutMs?: number;
  /** The rest of a longer answer is dropped, and `truncated` is set. */
  maxResponseBytes?: number;
  signal?: AbortSignal;
}

export interface HttpDelivery extends Delivery {
  /** Absent where no answer came. */
  response?: { status: number; headers: Headers; body: string; truncated: boolean };
}

/**
 * One POST. A 2xx answer is `sent`. A redirect is not followed, since it would take the message somewhere else. Not `fetch`,
 * which does not say whether a connection was made, and so whether the request can have arrived.
 */
export async function postHttp(url: string, body: string, options: HttpOptions = {}): Promise<HttpDelivery> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, maxResponseBytes = 1024 * 1024, signal } = options;
  const request = buildRequest(url, options.headers);
  if (!request) return { outcome: "failed", detail: "The URL or a header is not valid." };
  const { target, headers } = request;
  const isTls = target.protocol === "https:";
  const timeout = AbortSignal.timeout(timeoutMs);
  let connected = false;
  const onConnected = () => {
    connected = true;
  };
  try {
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      const sending = { method: "POST", headers, signal: signal ? AbortSignal.any([signal, timeout]) : timeout };
      (isTls ? httpsRequest : httpRequest)(target, sending, resolve)
        .on("socket", (socket) =>
          socket.connecting ? socket.once(isTls ? "secureConnect" : "connect", onConnected) : onConnected(),
        )
        .on("error", reject)
        .end(body);
    });
    const status = answer.statusCode ?? 0;
    const response = { status, headers: headersOf(answer), ...(await readUpTo(answer, maxResponseBytes)) };
    if (status >= 200 && status < 300) return { outcome: "sent", response };
    const detail = `The server answered ${status}${status < 400 ? ", and redirects are not followed" : ""}.`;
    return { outcome: isRefusal(status) ? "failed" : "unknown", detail, response };
  } catch (error) {
    const outcome = connected ? "unknown" : "failed";
    if (timeout.aborted) return { outcome, detail: `No answer within ${timeoutMs / 1000} s.` };
    // The code alone: the message may quote the URL, which is often the secret.
    return { outcome, detail: `The request failed (${(error as NodeJS.ErrnoException).code ?? "no answer"}).` };
  }
}

/**
 * Only a 4xx says that the request was not acted on. A server may redirect, or break, after it has done the work. The
 * exceptions are a time-out, a conflict (often "sent already") and a proxy that stopped waiting.
 */
function isRefusal(status: number): boolean {
  return status >= 400 && status < 500 && ![408, 409, 499].includes(status);
}

function buildRequest(url: string, given: Record<string, string> = {}) {
  try {
    const target = new URL(url);
    const headers = new Headers(given);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    if (!headers.has("user-agent")) headers.set("user-agent", "dissent");
    // A kept connection that the other side has dropped would make the next outcome unknown.
    headers.set("connection", "close");
    if (target.username || target.password) {
      const login = decodeURIComponent(`${target.username}:${target.password}`);
      headers.set("authorization", `Basic ${Buffer.from(login).toString("base64")}`);
      target.username = "";
      target.password = "";
    }
    return { target, headers: Object.fromEntries(headers) };
  } catch {
    return undefined;
  }
}

function headersOf({ headers }: IncomingMessage): Headers {
  return new Headers(Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]));
}

/** The status has already said whether the message arrived, so a body that breaks off is only `truncated`. */
async function readUpTo(answer: IncomingMessage, maxBytes: number): Promise<{ body: string; truncated: boolean }> {
  const chunks: Buffer[] = [];
  const read = (truncated: boolean) => ({ body: Buffer.concat(chunks).toString("utf8", 0, maxBytes), truncated });
  let size = 0;
  try {
    for await (const chunk of answer) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) return read(true);
    }
    return read(false);
  } catch {
    return read(true);
  }
}

/** How long an answer asks us to wait. The header is a number of seconds, or a date. */
export function retryAfter(response: HttpDelivery["response"], now: number): number | undefined {
  const header = response?.headers.get("retry-after");
  if (!header) return undefined;
  const waitMs = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return waitMs > 0 ? waitMs : undefined;
}
