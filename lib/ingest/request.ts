import { rmSync } from "node:fs";
import { z } from "zod";
import type { Store } from "@/lib/store/store";
import { type IngestOptions, ingest } from "./ingest";
import { fileInput } from "./input";
import { MAX_REQUEST_BYTES } from "./limits";
import type { IngestResult } from "./result";
import { limited, spool, tooLarge } from "./spool";

export const sourceName = z
  .string()
  .trim()
  .regex(/^\P{Cc}{1,200}$/u, "Expected a name of up to 200 characters");

/** Loads a request's body, gzipped or not. A body past the limit is refused before any of it is stored. */
export async function ingestRequest(store: Store, request: Request, options: IngestOptions): Promise<IngestResult> {
  const file = await spool(store.dir, limited(bodyOf(request), MAX_REQUEST_BYTES));
  try {
    const input = fileInput(file, "request");
    for await (const _ of limited(input.open(), MAX_REQUEST_BYTES));
    return await ingest(store, [input], { via: "request", ...options, source: options.source ?? options.key });
  } finally {
    rmSync(file, { force: true });
  }
}

function bodyOf(request: Request): AsyncIterable<Uint8Array> {
  if (Number(request.headers.get("content-length")) > MAX_REQUEST_BYTES) throw tooLarge(MAX_REQUEST_BYTES);
  return (request.body ?? new Blob([]).stream()) as unknown as AsyncIterable<Uint8Array>;
}
