import { setImmediate as nextTurn } from "node:timers/promises";
import { type Db, inTransaction } from "./connection";
import { whenWritable } from "./write-lock";

/** Nothing else is answered while a transaction runs, so one takes on no more writes after this long. */
const LONGEST_MS = 10;
/** About as many small writes as that time holds. */
const ENOUGH = 25;

interface Waiting {
  write(): void;
  resolve(): void;
  reject(error: unknown): void;
}

const queues = new WeakMap<Db, Waiting[]>();

/**
 * Runs `write` in one transaction with the others that are waiting, and resolves once that is on disk. They share the
 * wait for the disk, which is most of a small write's time. One that throws is undone alone.
 */
export function inSharedCommit(db: Db, write: () => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const queue = queues.get(db) ?? [];
    queue.push({ write, resolve, reject });
    if (!queues.has(db)) void commitAll(db, queue);
  });
}

async function commitAll(db: Db, queue: Waiting[]): Promise<void> {
  queues.set(db, queue);
  while (queue.length > 0) {
    await gathered(queue);
    await whenWritable(db, () => commitSome(db, queue));
  }
  queues.delete(db);
}

/** Lets the requests that have arrived get this far too, which takes them two turns of the event loop. */
async function gathered(queue: Waiting[]): Promise<void> {
  let before: number;
  do {
    before = queue.length;
    await nextTurn();
    await nextTurn();
  } while (queue.length > before && queue.length < ENOUGH);
}

function commitSome(db: Db, queue: Waiting[]): void {
  const taken: Waiting[] = [];
  try {
    inTransaction(db, () => {
      const until = performance.now() + LONGEST_MS;
      do {
        const next = queue.shift() as Waiting;
        taken.push(next);
        try {
          inTransaction(db, next.write);
        } catch (error) {
          // Some errors, such as a full disk, end the whole transaction.
          if (!db.$client.inTransaction) throw error;
          next.reject(error);
        }
      } while (queue.length > 0 && performance.now() < until);
    });
    for (const { resolve } of taken) resolve();
  } catch (error) {
    // Where the lock could not be had, it has been waited for as long as any write may.
    for (const { reject } of taken.length > 0 ? taken : queue.splice(0)) reject(error);
  }
}
