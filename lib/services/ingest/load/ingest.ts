import { inSharedCommit } from "@/db/shared-commit";
import { isDiskFault, messageOf, UserError } from "@/lib/base/errors";
import type { NewEvent } from "@/lib/model/events/leaf";
import type { Row } from "@/lib/model/rows/columns";
import { revealAfterIngest } from "@/lib/services/canaries/reveal/due";
import type { ImportVia } from "@/lib/store/imports/progress";
import { newImportId } from "@/lib/store/imports/progress";
import { WriteTurns } from "@/lib/store/imports/write-turns";
import type { Store } from "@/lib/store/store";
import type { Input, Item } from "../input/reader";
import type { Batch } from "../row/batches";
import { sizeOf, slicesOf } from "../row/batches";
import type { Conversion } from "../row/converter";
import { ImportWriter } from "./import-writer";
import { cannotRead, conversionFor, type PlannedPart, planPart, type ReadOptions } from "./plan";
import { batchesFromThread, batchesOf, isLarge } from "./reading";
import type { IngestResult } from "./result";
import { afterRetraction } from "./retracting";

export interface IngestOptions extends ReadOptions {
  /** The import's id, for a caller that needs it before the import ends. */
  id?: string;
  via?: ImportVia;
  /** The name of the key or login that sent it. */
  key?: string;
  /** Reads large files on a second thread while this one writes. It needs the built package. */
  threads?: boolean;
  onProgress?(result: IngestResult, share: number): void;
}

/** A request of up to this many rows is stored whole or not at all. */
const WHOLE_REQUEST = 500;

/** Loads files or requests as one import. If any of them is in no known format, nothing is stored. */
export async function ingest(store: Store, inputs: Input[], options: IngestOptions = {}): Promise<IngestResult> {
  const conversion = conversionFor(store, options);
  const parts: PlannedPart[] = [];
  for (const input of inputs) parts.push(await planPart(input, conversion, options.source));
  for (const part of parts) await part.validate?.();
  return load(store, parts, conversion, options);
}

/** Loads rows that are already objects, just as if they were the lines of one file. */
export function ingestRows(store: Store, rows: Iterable<object>, options: IngestOptions = {}): Promise<IngestResult> {
  const all = [...rows] as Row[];
  function* read(): Generator<Item[]> {
    for (const [index, row] of all.entries()) yield [{ line: index + 1, row, raw: JSON.stringify(row) }];
  }
  const source = options.source ?? "rows";
  return load(store, [{ source, file: source, format: "json", read }], conversionFor(store, options), options);
}

async function load(store: Store, parts: PlannedPart[], conversion: Conversion, options: IngestOptions) {
  const { id = newImportId(), via = "library", key, source } = options;
  // A file is matched with the events that stood at its start, and a retraction adds some. A request cannot wait.
  if (via !== "request") await afterRetraction(store.db);
  const writer = new ImportWriter(store.db, { id, via, key }, conversion);
  let turns: WriteTurns | undefined;
  /** The events of a post that was small enough to be written whole. */
  let posted: NewEvent[] | undefined;
  for (const [index, part] of parts.entries()) {
    const isThreaded = options.threads && part.path !== undefined && isLarge(part.path);
    const read = isThreaded
      ? batchesFromThread(store, part, { source, own: conversion.own, checkers: options.checkers, now: options.now })
      : batchesOf(part, conversion);
    try {
      for await (const { batch, share } of read) {
        const progress = (index + share) / parts.length;
        const write = (slice: Batch) => {
          const isFinal = slice.isLast && index === parts.length - 1;
          writer.write(part, slice, { progress, isFinal, now: options.now ?? Date.now() });
        };
        if (via === "request" && !turns && batch.isLast && parts.length === 1 && sizeOf(batch) <= WHOLE_REQUEST) {
          await inSharedCommit(store.db, () => write(batch));
          posted = batch.events;
        } else {
          turns ??= new WriteTurns(store.db);
          for (const slice of slicesOf(batch, turns.sliceSize.bind(turns))) {
            await turns.take(() => write(slice), { items: sizeOf(slice), mayHold: via === "command" && !slice.isLast });
          }
        }
        options.onProgress?.(writer.result, progress);
      }
    } catch (error) {
      turns?.release();
      const explained = isDiskFault(error) ? diskFault(error) : cannotRead(part.file, error);
      writer.fail(explained);
      throw explained;
    }
  }
  if (writer.result.accepted > 0) await revealAfterIngest(store, options.now ?? Date.now(), posted);
  return writer.result;
}

function diskFault(error: unknown): UserError {
  const advice = "Make room, then load the same file again with the same mapping: only the missing rows are added.";
  return new UserError(`The store cannot be written (${messageOf(error)}), so its disk may be full. ${advice}`, 507);
}
