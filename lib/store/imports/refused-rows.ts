import { and, between, count, eq, inArray, isNotNull, lt, ne, or, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { refusedRows } from "@/db/schema/ingest";
import type { RefusedRow } from "@/lib/model/imports";

/** Removes the rows that were refused before a time, or that mention a proposal. Gives how many. */
export function eraseRefusedRows(db: Db, { before, proposal }: { before?: number; proposal?: string }): number {
  const { at, raw, item } = refusedRows;
  const mentions = (text: string) =>
    or(sql`instr(${raw}, ${text})`, sql`instr(${item}, ${JSON.stringify(text).slice(1, -1)})`);
  return db
    .delete(refusedRows)
    .where(
      and(before === undefined ? undefined : lt(at, before), proposal === undefined ? undefined : mentions(proposal)),
    )
    .run().changes;
}

export function listRefusedRows(db: Db, importId: string, page: { limit: number; offset?: number }): RefusedRow[] {
  const { id, file, line, cause, raw, item } = refusedRows;
  const excerpt = sql<string | null>`substr(${raw}, 1, 2000)`;
  return db
    .select({ file, line, message: cause, raw: excerpt, retryable: isNotNull(item).mapWith(Boolean) })
    .from(refusedRows)
    .where(eq(refusedRows.import, importId))
    .orderBy(file, line, id)
    .limit(page.limit)
    .offset(page.offset ?? 0)
    .all();
}

export function hasRetryableRows(db: Db, importId: string): boolean {
  const retryable = and(eq(refusedRows.import, importId), isNotNull(refusedRows.item));
  return db.select({ id: refusedRows.id }).from(refusedRows).where(retryable).get() !== undefined;
}

export function dismissRefusedRows(db: Db, importId: string): number {
  return db.delete(refusedRows).where(eq(refusedRows.import, importId)).run().changes;
}

type NewRefusedRow = typeof refusedRows.$inferInsert;

export function keepRefusedRow(db: Db, row: NewRefusedRow): void {
  db.insert(refusedRows).values(row).run();
}

/** Of one import, or of all. */
export function countRefusedRows(db: Db, importId?: string): number {
  const ofImport = importId === undefined ? undefined : eq(refusedRows.import, importId);
  return db.select({ rows: count() }).from(refusedRows).where(ofImport).get()?.rows ?? 0;
}

/** The rows that other imports refused in a run of one file's lines. */
export function refusedElsewhere(
  db: Db,
  part: Pick<NewRefusedRow, "import" | "source" | "file">,
  first: number,
  last: number,
) {
  const { id, line, digest, source, file } = refusedRows;
  return db
    .select({ id, line, digest })
    .from(refusedRows)
    .where(
      and(
        eq(source, part.source),
        eq(file, part.file),
        between(line, first, last),
        ne(refusedRows.import, part.import),
      ),
    )
    .all();
}

/** An import's refused rows that another mapping could mend, in the order read. */
export function retryableRows(db: Db, importId: string) {
  const { id, source, file, line, item } = refusedRows;
  return db
    .select({ id, source, file, line, item })
    .from(refusedRows)
    .where(and(eq(refusedRows.import, importId), isNotNull(item)))
    .orderBy(id)
    .all();
}

/** Gives how many there were. */
export function removeRefusedRows(db: Db, ids: number[]): number {
  return ids.length === 0 ? 0 : db.delete(refusedRows).where(inArray(refusedRows.id, ids)).run().changes;
}
