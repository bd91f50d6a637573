import { statSync } from "node:fs";
import { type Db, inTransaction, withWait } from "@/db/connection";
import type { LongWrite } from "@/lib/store/imports/write-turns";

const RETRY_MS = 10;
const FEW_PAGES = 200;
/** Cutting a file takes about a millisecond for each megabyte, and SQLite holds the write lock meanwhile. */
const CUT_BYTES = 16 * 1024 * 1024;

/**
 * Cuts the write-ahead log to nothing. SQLite would keep writers out while it copied the log and waited for readers, so
 * both are done here without the lock. `touch` makes any small write. Gives false where a read stayed open for `waitMs`.
 */
export function* emptyLog(db: Db, waitMs: number, touch: () => void): LongWrite<boolean> {
  const started = performance.now();
  for (; ; yield RETRY_MS) {
    const waited = performance.now() - started;
    // The second copies what was written during the first.
    if (copyLog(db, "PASSIVE") && copyLog(db, "PASSIVE")) {
      const size = statSync(`${db.$client.name}-wal`).size;
      // Busy writers can keep a cut from ever landing, and then the rest goes at once.
      if (size > 2 * CUT_BYTES && waited < waitMs / 4) {
        cutLog(db, size - CUT_BYTES, touch);
        continue;
      }
      if (copyLog(db, "TRUNCATE")) return true;
    }
    if (waited >= waitMs) return false;
  }
}

/** Copies the log into the database. It starts again from its top only once it is all copied, so the last takes the lock. */
export function keepLogShort(db: Db): void {
  if (copyLog(db, "PASSIVE") && copyLog(db, "PASSIVE")) copyLog(db, "FULL");
}

/** Gives whether little or nothing is left to copy. */
function copyLog(db: Db, mode: "PASSIVE" | "FULL" | "TRUNCATE"): boolean {
  const [{ busy, log, checkpointed }] = withWait(db, 0, () => db.$client.pragma(`wal_checkpoint(${mode})`)) as [
    { busy: number; log: number; checkpointed: number },
  ];
  return !busy && log - checkpointed <= FEW_PAGES;
}

/** The first write after the whole log has been copied starts it again, and cuts its file to the connection's limit. */
function cutLog(db: Db, bytes: number, touch: () => void): void {
  db.$client.pragma(`journal_size_limit = ${bytes}`);
  try {
    inTransaction(db, touch);
  } finally {
    db.$client.pragma("journal_size_limit = -1");
  }
}
