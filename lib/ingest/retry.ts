import { and, eq, inArray, isNotNull, sql } from "drizzle-orm";
import { type Db, inTransaction, prepared } from "@/db/connection";
import { imports, refusedRows, sources } from "@/db/schema/ingest";
import { groupBy } from "@/lib/collections";
import { UserError } from "@/lib/errors";
import type { Store } from "@/lib/store/store";
import { type Batch, batches, type Refusal } from "./batches";
import { ImportWriter } from "./import-writer";
import { findImport } from "./imports";
import { conversionFor } from "./plan";
import { type Preview, previewItems } from "./preview";
import type { RowItem } from "./reader";
import type { IngestResult } from "./result";
import type { Occurrence } from "./row/converter";
import { splitIdentity } from "./row/identity";
import { type Mapping, mergeMappings } from "./settings";

type ImportRow = typeof imports.$inferSelect;

/**
 * Reads an import's refused rows again, with the config as it is now and any further mapping. Those that load join the
 * import, and the rest stay aside with their new cause.
 */
export async function retryRefused(store: Store, id: string, mended: Mapping, now: number): Promise<IngestResult> {
  const { db } = store;
  const groups = retryable(store, id, mended, now);
  const { via, key } = groups[0].part;
  const writer = new ImportWriter(db, { id, via, key: key ?? undefined, mapping: mended });
  for (const { part, file, ids, read, conversion } of groups) {
    const found: Batch[] = [];
    for await (const batch of batches(read, conversion, continuedCount(db, part))) found.push(batch);
    inTransaction(db, () => {
      const { changes } = db.delete(refusedRows).where(inArray(refusedRows.id, ids)).run();
      if (changes !== ids.length) throw new UserError("These rows have just been retried or dismissed.", 409);
      const thisPart = and(eq(imports.id, id), eq(imports.source, part.source));
      for (const batch of found)
        writer.write({ ...part, file }, batch, { progress: part.progress, isFinal: false, now });
      const before = sql`${sources.refused} - ${ids.length}`;
      db.update(sources).set({ refused: before }).where(eq(sources.name, part.source)).run();
      const refused = sql`${imports.refused} - ${ids.length}`;
      db.update(imports).set({ refused, status: part.status, pid: part.pid, host: part.host }).where(thisPart).run();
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
  const rows = db
    .select({
      id: refusedRows.id,
      source: refusedRows.source,
      file: refusedRows.file,
      line: refusedRows.line,
      item: refusedRows.item,
    })
    .from(refusedRows)
    .where(and(eq(refusedRows.import, id), isNotNull(refusedRows.item)))
    .orderBy(refusedRows.id)
    .all();
  const [first, ...rest] = db
    .select()
    .from(imports)
    .where(eq(imports.id, id))
    .all()
    .flatMap((part) => {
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
function continuedCount(db: Db, { id, source, via }: ImportRow): Occurrence {
  const counts = new Map<string, number>();
  const instants = new Set<number>();
  return (identity, at) => {
    if (!instants.has(at)) {
      instants.add(at);
      const scope = { at, source, import: via === "request" ? id : null };
      for (const stored of prepared<string>(db, IDENTITIES_AT).pluck().iterate(scope)) {
        const { base, occurrence = 0 } = splitIdentity(stored);
        if (occurrence > (counts.get(base) ?? 0)) counts.set(base, occurrence);
      }
    }
    counts.set(identity, (counts.get(identity) ?? 0) + 1);
    return counts.get(identity) as number;
  };
}

const IDENTITIES_AT = `SELECT l.leaf ->> 'identity' FROM origins o
  CROSS JOIN events e INDEXED BY events_by_origin ON e.origin = o.id AND e.at = @at CROSS JOIN ledger l USING (seq)
  WHERE o.import IN (SELECT id FROM imports WHERE source = @source AND @import IS NULL UNION SELECT @import)
    AND o.source = @source AND NOT e.retracted`;
