import { rmSync } from "node:fs";
import { z } from "zod";
import { UserError } from "@/lib/base/errors";
import type { Caller } from "@/lib/model/access";
import type { Store } from "@/lib/store/store";
import { fileInput } from "./input/input";
import { MAX_REQUEST_BYTES } from "./input/limits";
import { limited, spool, tooLarge } from "./input/spool";
import { ingestFile, type LoadTask } from "./load/background";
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
  request: Request,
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
  const path = await spool(store.dir, limited(bodyOf(request), MAX_REQUEST_BYTES));
  try {
    let size = 0;
    for await (const chunk of limited(fileInput(path).open(), MAX_REQUEST_BYTES)) size += chunk.length;
    const named = { via: "request", ...options, source, key, checkers } as const;
    return await ingestFile(store, { path, name: "request", size }, named);
  } finally {
    rmSync(path, { force: true });
  }
}

export function bodyOf(request: Request): AsyncIterable<Uint8Array> {
  return (request.body ?? new Blob([]).stream()) as unknown as AsyncIterable<Uint8Array>;
}
