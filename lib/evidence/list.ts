import { setImmediate } from "node:timers/promises";
import { type SQL, sql } from "drizzle-orm";
import { type Db, prepared } from "@/db/connection";
import { UserError } from "@/lib/errors";
import { ledgerSize } from "@/lib/ledger/read";
import { type EventView, eventViews } from "./event-view";
import { indexReasons } from "./search";
import type { Selection } from "./selection";

const WALK_STEP = 2000;
/** How much of a backlog one search indexes before it answers. */
const CATCH_UP = 20_000;

export interface EventPage {
  events: EventView[];
  /** Pass it as `cursor` for the next page. Null on the last. */
  next_cursor: string | null;
  /** For a text search, the number of the newest events that are not indexed yet, and so were not searched. */
  not_searched: number;
}

/** One page of a selection, newest first. Events that arrive meanwhile never repeat or hide one. */
export function listEvents(db: Db, selection: Selection, page: { cursor?: string; limit: number }): EventPage {
  const notSearched = selection.order === "ledger" ? indexReasons(db, CATCH_UP) : 0;
  const seqs = seqsAfter(db, selection, page.cursor === undefined ? undefined : Number(page.cursor), page.limit + 1);
  const shown = seqs.slice(0, page.limit);
  return {
    events: eventViews(db, shown),
    next_cursor: seqs.length > page.limit ? String(shown.at(-1)) : null,
    not_searched: notSearched,
  };
}

/** Counts a selection, but stops at `most`: a page must not cost as much as its whole result. */
export function countEvents(db: Db, { from, where }: Selection, most: number): number {
  return db.get<{ n: number }>(sql`SELECT count(*) AS n FROM (SELECT 1 FROM ${from} WHERE ${where} LIMIT ${most})`).n;
}

/** The whole selection as it stood at the start, in steps, leaving the server free between them. */
export async function* walkEvents(db: Db, selection: Selection): AsyncGenerator<number[]> {
  const last = ledgerSize(db);
  while (selection.order === "ledger" && indexReasons(db, WALK_STEP) > 0) await setImmediate();
  const after = (seq?: number) => seqsAfter(db, selection, seq, WALK_STEP);
  for (let seqs = after(); seqs.length > 0; seqs = after(seqs.at(-1))) {
    yield seqs.filter((seq) => seq <= last);
    await setImmediate();
  }
}

function seqsAfter(db: Db, { from, where, order }: Selection, cursor: number | undefined, limit: number): number[] {
  const sort = order === "time" ? sql`e.at DESC, e.seq DESC` : sql`reason_search.rowid DESC`;
  const past = cursor === undefined ? sql`TRUE` : beyond(db, cursor, order);
  const query = sql`SELECT e.seq FROM ${from} WHERE ${past} AND ${where} ORDER BY ${sort} LIMIT ${limit}`;
  return db.values<[number]>(query).map(([seq]) => seq);
}

function beyond(db: Db, cursor: number, order: Selection["order"]): SQL {
  const at = prepared<number>(db, "SELECT at FROM events WHERE seq = ?").pluck().get(cursor);
  if (at === undefined) throw new UserError("This cursor is not one that a page of events gave.");
  return order === "time" ? sql`(e.at, e.seq) < (${at}, ${cursor})` : sql`reason_search.rowid < ${cursor}`;
}
