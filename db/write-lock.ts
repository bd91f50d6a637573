import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "./connection";
import { isBusy, withWait } from "./connection";

const LONGEST_WAIT_MS = 30_000;
const POLL_MS = 2;
/** Long enough for a request that has arrived to be read and answered. */
const CATCH_UP_MS = 250;

/**
 * Runs `work` once no other process holds the write lock. SQLite's own wait stops the whole process, and a server that is
 * stopped cannot hear Freeze. If the lock stays taken, `work` runs all the same and its write fails at once.
 */
export async function whenWritable<Result>(db: Db, work: () => Result, signal?: AbortSignal): Promise<Awaited<Result>> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  while (isLocked(db)) {
    const before = performance.now();
    if (before >= deadline) return await withoutWaiting(db, work);
    await sleep(POLL_MS, undefined, { signal });
    // Something else stopped the process meanwhile. What arrived during that goes first, since it may be a freeze.
    if (performance.now() - before > CATCH_UP_MS) await sleep(CATCH_UP_MS, undefined, { signal });
  }
  return await work();
}

/** Runs `work` so that a write fails at once where it would wait for the lock. */
export function withoutWaiting<Result>(db: Db, work: () => Result): Result {
  return withWait(db, 0, work);
}

export function isLocked(db: Db): boolean {
  try {
    withoutWaiting(db, () => db.$client.exec("BEGIN IMMEDIATE; ROLLBACK"));
    return false;
  } catch (error) {
    // Any other fault is for the work itself to meet and report.
    return isBusy(error);
  }
}
