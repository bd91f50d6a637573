import { messageOf, UserError } from "@/lib/base/errors";
import type { HttpRequest } from "@/lib/base/http-request";
import { limited } from "@/lib/base/limited";

export const DEFAULT_BODY_BYTES = 1024 * 1024;

/** Reads a JSON body, refusing one past the limit without holding it. No body at all reads as `{}`. */
export async function jsonBody(request: HttpRequest, maxBytes: number): Promise<unknown> {
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge(maxBytes);
  const chunks: Uint8Array[] = [];
  for await (const chunk of limited(request.body ?? [], maxBytes, tooLarge)) chunks.push(chunk);
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  try {
    return JSON.parse(text || "{}");
  } catch (error) {
    throw new UserError(`The request is not valid JSON: ${messageOf(error)}`);
  }
}

function tooLarge(maxBytes: number): UserError {
  return new UserError(`The request is larger than ${maxBytes / 1024 / 1024} MiB.`, 413);
}
