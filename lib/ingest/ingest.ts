import { settleCanaries } from "@/lib/canary/settle";
import { newId } from "@/lib/store/sealed";
import type { Store } from "@/lib/store/store";
import { batches } from "./batches";
import { ImportWriter, type Via } from "./import-writer";
import { Occurrences } from "./occurrences";
import { cannotRead, conversionFor, type PlannedPart, planPart, type ReadOptions } from "./plan";
import type { Input, Item, Row } from "./reader";
import type { IngestResult } from "./result";
import type { Conversion } from "./row/converter";

export interface IngestOptions extends ReadOptions {
  /** The import's id, for a caller that needs it before the import ends. */
  id?: string;
  via?: Via;
  /** The name of the key or login that sent it. */
  key?: string;
  onProgress?(result: IngestResult, share: number): void;
}

/** Loads files or requests as one import. If any of them is in no known format, nothing is stored. */
export async function ingest(store: Store, inputs: Input[], options: IngestOptions = {}): Promise<IngestResult> {
  const conversion = conversionFor(store, options);
  const parts: PlannedPart[] = [];
  for (const input of inputs) parts.push(await planPart(input, conversion, options.source));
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
  const { id = newId("imp"), via = "library", key, mapping = {} } = options;
  const writer = new ImportWriter(store.db, { id, via, key, mapping });
  for (const [index, part] of parts.entries()) {
    const occurrences = new Occurrences();
    try {
      for await (const batch of batches(part.read, conversion, occurrences.next)) {
        const progress = (index + (batch.isLast ? 1 : (part.progress?.() ?? 0))) / parts.length;
        const isFinal = batch.isLast && index === parts.length - 1;
        writer.write(part, batch, { progress, isFinal, now: options.now ?? Date.now() });
        options.onProgress?.(writer.result, progress);
      }
    } catch (error) {
      writer.fail(error);
      throw cannotRead(part.file, error);
    } finally {
      occurrences.close();
    }
  }
  if (writer.result.accepted > 0) settleCanaries(store, options.now ?? Date.now());
  return writer.result;
}
