import { rmSync } from "node:fs";
import { z } from "zod";
import { UserError } from "@/lib/base/errors";
import type { HttpRequest } from "@/lib/base/http-request";
import { limited } from "@/lib/base/limited";
import type { Caller } from "@/lib/model/access";
import type { Store } from "@/lib/store/store";
import { bytesInput, fileInput, HEAD_BYTES, isGzip } from "./input/input";
import { MAX_REQUEST_BYTES } from "./input/limits";
import { spool, tooLarge } from "./input/spool";
import { ingestFile, type LoadTask } from "./load/background";
import { ingest } from "./load/ingest";
import type { IngestResult } from "./load/result";

export type Sender = Pick<Caller, "name" | "sources" | "checkers">;

export const sourceName = z
  .string()
  .trim()
  .regex(/^\P{Cc}{1,200}$/u, "Expected a name of up to 200 characters");

/**
 * Loads a request's body, gzipped or not. A body past the limit is refused before any of it is stored. Its source is
 * the one that the request names, or else the one that its key is limited to, or else named after the key.
 */
export async function ingestRequest(
  store: Store,
  request: HttpRequest,
  { name: key, sources, checkers }: Sender,
  options: Pick<LoadTask["options"], "source" | "mapping" | "now">,
): Promise<IngestResult> {
  const source = options.source ?? (sources?.length === 1 ? sources[0] : undefined) ?? key;
  if (sources && !sources.includes(source)) {
    throw new UserError(
      `This key may write only to ${sources.join(", ")}, and not to "${source}". Name one with ?source=.`,
      403,
    );
  }
  if (Number(request.headers.get("content-length")) > MAX_REQUEST_BYTES) throw tooLarge(MAX_REQUEST_BYTES);
  const named = { via: "request", ...options, source, key, checkers } as const;
  const chunks = limited(request.body ?? [], MAX_REQUEST_BYTES, tooLarge);
  const { start, isWhole } = await readStart(chunks);
  if (isWhole && !isGzip(start)) return ingest(store, [bytesInput("request", start)], named);
  const path = await spool(store.dir, chained(start, chunks));
  try {
    let size = 0;
    for await (const chunk of limited(fileInput(path).open(), MAX_REQUEST_BYTES, tooLarge)) size += chunk.length;
    return await ingestFile(store, { path, name: "request", size }, named);
  } finally {
    rmSync(path, { force: true });
  }
}

/** Most posts are a few rows, and need no file. */
async function readStart(chunks: AsyncGenerator<Uint8Array>): Promise<{ start: Buffer; isWhole: boolean }> {
  const read: Uint8Array[] = [];
  for (let size = 0; size <= HEAD_BYTES; ) {
    const { value, done } = await chunks.next();
    if (done) return { start: Buffer.concat(read), isWhole: true };
    read.push(value);
    size += value.length;
  }
  return { start: Buffer.concat(read), isWhole: false };
}

async function* chained(start: Buffer, rest: AsyncIterable<Uint8Array>) {
  yield start;
  yield* rest;
}
