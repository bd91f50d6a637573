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

/** A proxy that answers so may have passed the request on. */
const PROXY_GAVE_UP = [502, 504];
const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|SELF_SIGNED|_VERIFY_/;

/** One POST. A 2xx answer is `sent`. A redirect is not followed, since it would take the message somewhere else. */
export async function postHttp(url: string, body: string, options: HttpOptions = {}): Promise<HttpDelivery> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, maxResponseBytes = 1024 * 1024, signal } = options;
  const request = buildRequest(url, body, options.headers);
  if (!request) return { outcome: "failed", detail: "The URL or a header is not valid." };
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    const answer = await fetch(request, { signal: signal ? AbortSignal.any([signal, timeout]) : timeout });
    const { status, headers } = answer;
    const response = { status, headers, ...(await readUpTo(answer, maxResponseBytes)) };
    if (answer.ok) return { outcome: "sent", response };
    const detail = `The server answered ${status}${status < 400 ? ", and redirects are not followed" : ""}.`;
    return { outcome: PROXY_GAVE_UP.includes(status) ? "unknown" : "failed", detail, response };
  } catch (error) {
    if (timeout.aborted) return { outcome: "unknown", detail: `No answer within ${timeoutMs / 1000} s.` };
    // The code alone: the message may quote the URL, which is often the secret.
    const code = (error as { cause?: { code?: string } }).cause?.code ?? "no answer";
    return { outcome: NEVER_CONNECTED.test(code) ? "failed" : "unknown", detail: `The request failed (${code}).` };
  }
}

function buildRequest(url: string, body: string, given: Record<string, string> = {}): Request | undefined {
  try {
    const target = new URL(url);
    const headers = new Headers(given);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    if (target.username || target.password) {
      const login = decodeURIComponent(`${target.username}:${target.password}`);
      headers.set("authorization", `Basic ${Buffer.from(login).toString("base64")}`);
      target.username = "";
      target.password = "";
    }
    return new Request(target, { method: "POST", headers, body, redirect: "manual" });
  } catch {
    return undefined;
  }
}

/** The status has already said whether the message arrived, so a body that breaks off is only `truncated`. */
async function readUpTo(answer: Response, maxBytes: number): Promise<{ body: string; truncated: boolean }> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const keep = new WritableStream<Uint8Array>({
    write(chunk) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) throw new RangeError("The answer is too long");
    },
  });
  const truncated = await Promise.resolve(answer.body?.pipeTo(keep)).then(
    () => false,
    () => true,
  );
  return { body: Buffer.concat(chunks).toString("utf8", 0, maxBytes), truncated };
}

/** How long an answer asks us to wait. The header is a number of seconds, or a date. */
export function retryAfter(response: HttpDelivery["response"], now: number): number | undefined {
  const header = response?.headers.get("retry-after");
  if (!header) return undefined;
  const waitMs = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return waitMs > 0 ? waitMs : undefined;
}
