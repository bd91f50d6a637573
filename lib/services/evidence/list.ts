import { setImmediate } from "node:timers/promises";
import type { Db } from "@/db/connection";
import { type EventView, eventViews } from "@/lib/figures/evidence/event-view";
import { seqsAfter } from "@/lib/figures/evidence/pages";
import type { Selection } from "@/lib/figures/evidence/selection";
import { ingestInProgress } from "@/lib/store/imports/imports";
import { type LongWrite, runBlocking, runYielding, WriteTurns } from "@/lib/store/imports/write-turns";
import type { Job } from "@/lib/store/job";
import { ledgerSize } from "@/lib/store/queries/events";
import { indexReasons, unindexed } from "@/lib/store/work/search-index";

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
  const notSearched = selection.order === "ledger" ? runBlocking(indexInTurns(db, CATCH_UP)) : 0;
  const seqs = seqsAfter(db, selection, page.cursor === undefined ? undefined : Number(page.cursor), page.limit + 1);
  const shown = seqs.slice(0, page.limit);
  return {
    events: eventViews(db, shown),
    next_cursor: seqs.length > page.limit ? String(shown.at(-1)) : null,
    not_searched: notSearched,
  };
}

/** The whole selection as it stood at the start, in steps, leaving the server free between them. */
export async function* walkEvents(db: Db, selection: Selection, last = ledgerSize(db)): AsyncGenerator<number[]> {
  if (selection.order === "ledger") await runYielding(db, indexInTurns(db));
  const after = (seq?: number) => seqsAfter(db, selection, seq, WALK_STEP);
  for (let seqs = after(); seqs.length > 0; seqs = after(seqs.at(-1))) {
    yield seqs.filter((seq) => seq <= last);
    await setImmediate();
  }
}

export const searchIndexJob: Job = {
  name: "search index",
  everyMs: 60_000,
  async run({ db }, _now, stopping) {
    // An import goes first, and the two together would leave others few gaps.
    const isFree = () => !stopping.aborted && !ingestInProgress(db, Date.now());
    await runYielding(db, indexInTurns(db, Number.POSITIVE_INFINITY, isFree));
  },
};

/** Indexes up to `most` more events. Gives how many still wait. */
function* indexInTurns(db: Db, most = Number.POSITIVE_INFINITY, mayGoOn = () => true): LongWrite<number> {
  let left = Math.min(most, unindexed(db));
  if (left <= 0 || !mayGoOn()) return unindexed(db);
  yield* new WriteTurns(db).repeat((size) => {
    indexReasons(db, Math.min(size, left));
    left -= size;
    return left > 0 && mayGoOn();
  });
  return unindexed(db);
}
