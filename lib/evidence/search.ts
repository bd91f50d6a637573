import { setImmediate } from "node:timers/promises";
import { type Db, inTransaction, prepared } from "@/db/connection";
import { UserError } from "@/lib/errors";
import { ingestInProgress } from "@/lib/ingest/imports";
import { ledgerSize } from "@/lib/ledger/read";
import type { Job } from "@/lib/server/job";
import { note } from "@/lib/store/notes";

const STEP = 2000;
const SHORTEST_QUERY = 3;

/** The index trails the ledger, so that ingest does not pay for it. */
const indexedThrough = note<number>("search-indexed-through");

export const searchIndexJob: Job = {
  name: "search index",
  everyMs: 60_000,
  async run({ db }, _now, stopping) {
    // During an import each step would wait for the write lock, and every request with it.
    while (!stopping.aborted && !ingestInProgress(db, Date.now()) && indexReasons(db, STEP) > 0) await setImmediate();
  },
};

/** Indexes up to `limit` more events. Gives how many still wait. */
export function indexReasons(db: Db, limit: number): number {
  const waiting = () => ledgerSize(db) - (indexedThrough.get(db) ?? 0);
  if (waiting() <= 0) return 0;
  return inTransaction(db, () => {
    const after = indexedThrough.get(db) ?? 0;
    const through = Math.min(after + limit, ledgerSize(db));
    prepared(
      db,
      `INSERT INTO reason_search (rowid, reason)
       SELECT seq, concat_ws(char(10), text ->> 'reason', text ->> 'subject', text ->> 'summary') AS words FROM ledger
       WHERE seq > ? AND seq <= ? AND words <> ''`,
    ).run(after, through);
    indexedThrough.set(db, through);
    return waiting();
  });
}

/** Erased text must not survive as its trigrams. Call it in the transaction that erases. */
export function forgetSearchIndex(db: Db): void {
  prepared(db, "INSERT INTO reason_search (reason_search) VALUES ('delete-all')").run();
  indexedThrough.set(db, 0);
}

/** The user's text as one quoted phrase, so that none of it is read as a search operator. */
export function searchPhrase(text: string): string {
  const phrase = text.replaceAll("\0", "").trim();
  if ([...phrase].length < SHORTEST_QUERY) throw new UserError(`Search for ${SHORTEST_QUERY} characters or more.`);
  return `"${phrase.replaceAll('"', '""')}"`;
}
