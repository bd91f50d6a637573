import { hash } from "node:crypto";
import { and, eq, isNotNull, lt, or, sql } from "drizzle-orm";
import { type Db, prepared } from "@/db/connection";
import { refusedRows } from "@/db/schema/ingest";
import type { NewEvent } from "@/lib/ledger/event-type";
import type { RowText } from "@/lib/ledger/events";
import type { Batch, Refusal } from "./batches";
import { MIB } from "./limits";
import type { RefusedRow } from "./views";

/** Past these an import's refused rows are only counted, so that a huge file in the wrong format cannot fill the disk. */
export const KEPT_REFUSALS = 10_000;
const KEPT_TEXT = 64 * MIB;

/** Sets the refused rows of one import aside. */
export class RefusedRows {
  private kept?: number;
  private keptText = 0;

  constructor(
    private readonly db: Db,
    private readonly importId: string,
  ) {}

  keep(from: { source: string; file: string }, refusals: Refusal[], now: number): void {
    for (const { line, message, raw, row, order } of refusals) {
      this.kept ??= prepared<number>(this.db, COUNT).pluck().get(this.importId) ?? 0;
      if (this.kept >= KEPT_REFUSALS || this.keptText >= KEPT_TEXT) return;
      const item = row && JSON.stringify({ row, raw, order }, (_, value) => (Number.isNaN(value) ? "NaN" : value));
      this.kept++;
      this.keptText += (raw?.length ?? 0) + (item?.length ?? 0);
      prepared(this.db, INSERT).run(
        this.importId,
        from.source,
        from.file,
        line,
        message,
        now,
        digestOf(raw),
        raw,
        item,
      );
    }
  }

  /** A row that is read again, from the same file or a grown copy, takes the place of its earlier refusal. */
  forgetEarlier({ source, file }: { source: string; file: string }, { events, refused }: Batch): void {
    const lines = [events[0], events.at(-1), refused[0], refused.at(-1)].flatMap((row) => row?.line ?? []);
    const span = [Math.min(...lines), Math.max(...lines)];
    const earlier = prepared<Earlier>(this.db, EARLIER).all(source, file, ...span, this.importId);
    if (earlier.length === 0) return;
    const earlierLines = new Set(earlier.map((row) => row.line));
    const readAgain = new Set(
      [...events, ...refused]
        .filter(({ line = 0 }) => earlierLines.has(line))
        .map((row) => `${row.line} ${digestOf("message" in row ? row.raw : rawOf(row))}`),
    );
    for (const { id, line, digest } of earlier) {
      if (readAgain.has(`${line} ${digest}`)) prepared(this.db, "DELETE FROM refused_rows WHERE id = ?").run(id);
    }
  }
}

type Earlier = Pick<typeof refusedRows.$inferSelect, "id" | "line" | "digest">;

function rawOf({ text, encoded }: NewEvent<object, RowText>): string | undefined {
  return (text ?? JSON.parse(encoded?.text ?? "{}")).raw;
}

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

function digestOf(raw = ""): string {
  return hash("sha256", raw, "base64url").slice(0, 16);
}

const EARLIER = `SELECT id, line, digest FROM refused_rows
  WHERE source = ? AND file = ? AND line BETWEEN ? AND ? AND import <> ?`;
const COUNT = "SELECT count(*) FROM refused_rows WHERE import = ?";
const INSERT = `INSERT INTO refused_rows (import, source, file, line, cause, at, digest, raw, item)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`;
