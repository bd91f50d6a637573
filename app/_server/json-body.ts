import { messageOf, UserError } from "@/lib/base/errors";

export const DEFAULT_BODY_BYTES = 1024 * 1024;

/** Reads a JSON body, refusing one past the limit without holding it. No body at all reads as `{}`. */
export async function jsonBody(request: Request, maxBytes: number): Promise<unknown> {
  const tooLarge = new UserError(`The request is larger than ${maxBytes / 1024 / 1024} MiB.`, 413);
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge;
  let received = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      received += chunk.length;
      if (received > maxBytes) throw tooLarge;
      controller.enqueue(chunk);
    },
  });
  const text = await new Response(request.body?.pipeThrough(limit)).text();
  try {
    return JSON.parse(text || "{}");
  } catch (error) {
    throw new UserError(`The request is not valid JSON: ${messageOf(error)}`);
  }
}
