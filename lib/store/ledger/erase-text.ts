import type { Db } from "@/db/connection";
import { prepared } from "@/db/connection";

export type ErasureScope = { events: number[] } | { before: number };

/** Drops the text beside some leaves. Gives how many had one. */
export function eraseText(db: Db, scope: ErasureScope): number {
  const erase = "UPDATE ledger SET text = NULL WHERE text IS NOT NULL AND seq IN";
  return "before" in scope
    ? prepared(db, `${erase} (SELECT seq FROM events WHERE at < ?)`).run(scope.before).changes
    : prepared(db, `${erase} (SELECT value FROM json_each(?))`).run(JSON.stringify(scope.events)).changes;
}

/**
 * Copies of a row linger in pages that it once moved out of, and only writing the file afresh is sure to drop them. Gives
 * false where another process's open read kept the old pages in the write-ahead log.
 */
export function dropOldPages(db: Db): boolean {
  db.$client.exec("VACUUM");
  const [{ busy }] = db.$client.pragma("wal_checkpoint(TRUNCATE)") as [{ busy: number }];
  return busy === 0;
}
