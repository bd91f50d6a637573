import { and, between, count, eq, inArray, isNotNull, lt, ne, or, sql } from "drizzle-orm";
import { type Db, prepared } from "@/db/connection";
import { refusedRows } from "@/db/schema/ingest";
import type { RefusedRow } from "@/lib/model/imports";
import type { PartName } from "./holders";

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
  const { id, file, line, sheetRow, cause, raw, item } = refusedRows;
  const excerpt = sql<string | null>`substr(${raw}, 1, 2000)`;
  return db
    .select({ file, line, row: sheetRow, message: cause, raw: excerpt, retryable: isNotNull(item).mapWith(Boolean) })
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

export function dismissRefusedRows(db: Db, importId: string, most = -1): number {
  const dismiss = "DELETE FROM refused_rows WHERE id IN (SELECT id FROM refused_rows WHERE import = ? LIMIT ?)";
  return prepared(db, dismiss).run(importId, most).changes;
}

type NewRefusedRow = typeof refusedRows.$inferInsert;

export function keepRefusedRow(db: Db, row: NewRefusedRow): void {
  prepared(
    db,
    `INSERT INTO refused_rows (import, source, file, line, sheet_row, cause, at, digest, raw, item)
     VALUES (@import, @source, @file, @line, @sheetRow, @cause, @at, @digest, @raw, @item)`,
  ).run(row);
}

/** Of one import, or of all. */
export function countRefusedRows(db: Db, importId?: string): number {
  const ofImport = importId === undefined ? undefined : eq(refusedRows.import, importId);
  return db.select({ rows: count() }).from(refusedRows).where(ofImport).get()?.rows ?? 0;
}

/** The rows that other imports refused in a run of lines of one source's files. */
export function refusedElsewhere(db: Db, part: Pick<NewRefusedRow, "import" | "source">, first: number, last: number) {
  const { id, line, digest, source } = refusedRows;
  return db
    .select({ id, line, digest, import: refusedRows.import })
    .from(refusedRows)
    .where(and(eq(source, part.source), between(line, first, last), ne(refusedRows.import, part.import)))
    .all();
}

/** The other imports that have set aside a row with the same text as one of this import's. */
export function refusedAlike(db: Db, importId: string): PartName[] {
  const { digest, source } = refusedRows;
  const own = db.select({ digest }).from(refusedRows).where(eq(refusedRows.import, importId));
  const alike = and(ne(refusedRows.import, importId), inArray(digest, own));
  return db.selectDistinct({ import: refusedRows.import, source }).from(refusedRows).where(alike).all();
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
  return prepared(db, "DELETE FROM refused_rows WHERE id IN (SELECT value FROM json_each(?))").run(JSON.stringify(ids))
    .changes;
}
