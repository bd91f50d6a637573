import { z } from "zod";
import { type Db, inTransaction, prepared } from "@/db/connection";
import { ledgerSize } from "@/lib/store/queries/events";
import { SEARCHED_WORDS } from "@/lib/store/queries/search";
import { note } from "./notes";

/** The index trails the ledger, so that ingest does not pay for it. */
const indexedThrough = note("search-indexed-through", z.int());

export function unindexed(db: Db): number {
  return ledgerSize(db) - (indexedThrough.get(db) ?? 0);
}

/** Indexes up to `limit` more events. Gives how many still wait. */
export function indexReasons(db: Db, limit: number): number {
  if (unindexed(db) <= 0) return 0;
  return inTransaction(db, () => {
    const after = indexedThrough.get(db) ?? 0;
    const through = Math.min(after + limit, ledgerSize(db));
    prepared(
      db,
      `INSERT INTO reason_search (rowid, reason) SELECT seq, ${SEARCHED_WORDS} AS words FROM ledger
       WHERE seq > ? AND seq <= ? AND words <> ''`,
    ).run(after, through);
    indexedThrough.set(db, through);
    return unindexed(db);
  });
}

/** Erased text must not survive as its trigrams. Call it in a transaction, once the text has gone. */
export function forgetSearchIndex(db: Db): void {
  prepared(db, "INSERT INTO reason_search (reason_search) VALUES ('delete-all')").run();
  indexedThrough.set(db, 0);
}
