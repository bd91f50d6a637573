import { setImmediate } from "node:timers/promises";
import type { Db } from "@/db/connection";
import { type EventView, eventViews } from "@/lib/figures/evidence/event-view";
import { seqsAfter } from "@/lib/figures/evidence/pages";
import type { Selection } from "@/lib/figures/evidence/selection";
import { ingestInProgress } from "@/lib/store/imports/imports";
import type { Job } from "@/lib/store/job";
import { ledgerSize } from "@/lib/store/queries/events";
import { indexReasons } from "@/lib/store/work/search-index";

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

const STEP = 2000;

export const searchIndexJob: Job = {
  name: "search index",
  everyMs: 60_000,
  async run({ db }, _now, stopping) {
    // During an import each step would wait for the write lock, and every request with it.
    while (!stopping.aborted && !ingestInProgress(db, Date.now()) && indexReasons(db, STEP) > 0) await setImmediate();
  },
};
