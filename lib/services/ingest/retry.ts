import { type Db, inTransaction } from "@/db/connection";
import { groupBy } from "@/lib/base/collections";
import { UserError } from "@/lib/base/errors";
import { type Mapping, mergeMappings } from "@/lib/model/config/sources";
import { findImport, identitiesAt, partsOfImport } from "@/lib/store/imports/imports";
import type { ImportRow } from "@/lib/store/imports/progress";
import { endRetry } from "@/lib/store/imports/progress";
import { removeRefusedRows, retryableRows } from "@/lib/store/imports/refused-rows";
import type { Store } from "@/lib/store/store";
import type { RowItem } from "./input/reader";
import { ImportWriter } from "./load/import-writer";
import { conversionFor } from "./load/plan";
import { type Preview, previewItems } from "./load/preview";
import type { IngestResult } from "./load/result";
import { type Batch, batches, type Refusal } from "./row/batches";
import type { Occurrence } from "./row/converter";
import { splitIdentity } from "./row/identity";

/**
 * Reads an import's refused rows again, with the config as it is now and any further mapping. Those that load join the
 * import, and the rest stay aside with their new cause.
 */
export async function retryRefused(store: Store, id: string, mended: Mapping, now: number): Promise<IngestResult> {
  const { db } = store;
  const groups = retryable(store, id, mended, now);
  const { via, key } = groups[0].part;
  const writer = new ImportWriter(db, { id, via, key: key ?? undefined, mapping: mended, config: store.config() });
  for (const { part, file, ids, read, conversion } of groups) {
    const found: Batch[] = [];
    for await (const batch of batches(read, conversion, continuedCount(db, part))) found.push(batch);
    inTransaction(db, () => {
      if (removeRefusedRows(db, ids) !== ids.length)
        throw new UserError("These rows have just been retried or dismissed.", 409);
      const stage = { progress: part.progress, isFinal: false, isRetry: true, now };
      for (const batch of found) writer.write({ ...part, file }, batch, stage);
      endRetry(db, part, ids.length);
    });
  }
  return writer.result;
}

/** How a retry would go. */
export function previewRetry(store: Store, id: string, mended: Mapping, now: number): Promise<Preview> {
  const [{ part, file, read, conversion }] = retryable(store, id, mended, now);
  return previewItems({ source: part.source, format: part.format, file, read }, conversion);
}

function retryable(store: Store, id: string, mended: Mapping, now: number) {
  const { db } = store;
  const { status } = findImport(db, id, now);
  if (status === "retracted") throw new UserError("This import is retracted. Load its file again.", 409);
  const rows = retryableRows(db, id);
  const [first, ...rest] = partsOfImport(db, id).flatMap((part) => {
    const mapping = mergeMappings(JSON.parse(part.mapping), mended);
    const byFile = groupBy(
      rows.filter((row) => row.source === part.source),
      (row) => row.file,
    );
    return [...byFile].map(([file, same]) => {
      const items = same.map(({ line, item }): RowItem & Pick<Refusal, "order"> => ({
        line,
        ...JSON.parse(item ?? ""),
      }));
      const shown = { date_order: items.find((item) => item.order)?.order };
      const conversion = conversionFor(store, { source: part.source, mapping: mergeMappings(shown, mapping), now });
      return { part, file, ids: same.map((row) => row.id), read: () => [items], conversion };
    });
  });
  if (!first) throw new UserError("This import has no refused row that another mapping could mend.", 409);
  return [first, ...rest] as const;
}

/** A mended row may come out equal to rows that loaded from its file, and must then be numbered after them. */
function continuedCount(db: Db, part: ImportRow): Occurrence {
  const counts = new Map<string, number>();
  const instants = new Set<number>();
  return (identity, at) => {
    if (!instants.has(at)) {
      instants.add(at);
      for (const stored of identitiesAt(db, part, at)) {
        const { base, occurrence = 0 } = splitIdentity(stored);
        if (occurrence > (counts.get(base) ?? 0)) counts.set(base, occurrence);
      }
    }
    counts.set(identity, (counts.get(identity) ?? 0) + 1);
    return counts.get(identity) as number;
  };
}
