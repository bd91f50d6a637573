import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import type { Selection } from "./selection";

/** Counts a selection, but stops at `most`: a page must not cost as much as its whole result. */
export function countEvents(db: Db, { from, where, values }: Selection, most: number): number {
  const counting = query<number>(db, `SELECT count(*) FROM (SELECT 1 FROM ${from} WHERE ${where} LIMIT @most)`);
  return counting.pluck().get({ ...values, most }) ?? 0;
}

/** The numbers of a selection's next events after `cursor`, newest first. */
export function seqsAfter(
  db: Db,
  { from, where, values, order }: Selection,
  cursor: number | undefined,
  limit: number,
): number[] {
  const at = cursor === undefined ? undefined : timeOf(db, cursor);
  const [sort, beyond] =
    order === "time"
      ? ["e.at DESC, e.seq DESC", "(e.at, e.seq) < (@at, @cursor)"]
      : ["reason_search.rowid DESC", "reason_search.rowid < @cursor"];
  const source = `SELECT e.seq FROM ${from} WHERE ${cursor === undefined ? "TRUE" : beyond} AND ${where} ORDER BY ${sort} LIMIT @limit`;
  return query<number>(db, source)
    .pluck()
    .all({ ...values, at, cursor, limit });
}

function timeOf(db: Db, cursor: number): number {
  const at = query<number>(db, "SELECT at FROM events WHERE seq = ?").pluck().get(cursor);
  if (at === undefined) throw new UserError("This cursor is not one that a page of events gave.");
  return at;
}
