import { rmSync } from "node:fs";
import { z } from "zod";
import type { Store } from "@/lib/store/store";
import { fileInput } from "./input/input";
import { MAX_REQUEST_BYTES } from "./input/limits";
import { limited, spool, tooLarge } from "./input/spool";
import { ingestFile, type LoadTask } from "./load/background";
import type { IngestResult } from "./load/result";

export const sourceName = z
  .string()
  .trim()
  .regex(/^\P{Cc}{1,200}$/u, "Expected a name of up to 200 characters");

/**
 * Loads a request's body, gzipped or not. A body past the limit is refused before any of it is stored. Its source is
 * named after the key, unless the request names one.
 */
export async function ingestRequest(
  store: Store,
  request: Request,
  options: LoadTask["options"],
): Promise<IngestResult> {
  if (Number(request.headers.get("content-length")) > MAX_REQUEST_BYTES) throw tooLarge(MAX_REQUEST_BYTES);
  const path = await spool(store.dir, limited(bodyOf(request), MAX_REQUEST_BYTES));
  try {
    let size = 0;
    for await (const chunk of limited(fileInput(path).open(), MAX_REQUEST_BYTES)) size += chunk.length;
    const named = { via: "request", ...options, source: options.source ?? options.key } as const;
    return await ingestFile(store, { path, name: "request", size }, named);
  } finally {
    rmSync(path, { force: true });
  }
}

export function bodyOf(request: Request): AsyncIterable<Uint8Array> {
  return (request.body ?? new Blob([]).stream()) as unknown as AsyncIterable<Uint8Array>;
}
