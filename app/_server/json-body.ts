import { messageOf, UserError } from "@/lib/base/errors";
import type { HttpRequest } from "@/lib/base/http-request";

export const DEFAULT_BODY_BYTES = 1024 * 1024;

/** Reads a JSON body, refusing one past the limit without holding it. No body at all reads as `{}`. */
export async function jsonBody(request: HttpRequest, maxBytes: number): Promise<unknown> {
  const tooLarge = new UserError(`The request is larger than ${maxBytes / 1024 / 1024} MiB.`, 413);
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge;
  const chunks: Uint8Array[] = [];
  let received = 0;
  for await (const chunk of request.body ?? []) {
    received += chunk.length;
    if (received > maxBytes) throw tooLarge;
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  try {
    return JSON.parse(text || "{}");
  } catch (error) {
    throw new UserError(`The request is not valid JSON: ${messageOf(error)}`);
  }
}
