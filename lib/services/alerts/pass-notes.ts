import { z } from "zod";
import { type Db, inTransaction } from "@/db/connection";
import { DAY_MS } from "@/lib/base/days";
import { heartbeatNote } from "@/lib/store/reuse";
import { note } from "@/lib/store/work/notes";

/** When the last pass finished. One that was put off or that failed does not count. */
export const lastPassNote = heartbeatNote("last-pass", z.number());

/** Why the latest attempt at a pass did not finish, or null if it did. */
export const passProblemNote = heartbeatNote("pass-problem", z.string().nullable());

export const pingNote = heartbeatNote("ping", z.object({ at: z.number(), error: z.string().nullable() }));

/** The last pass before the clock was set back. Once the clock is right again, the time since then is all that is new. */
const beforeSetBackNote = note("last-pass-before-set-back", z.number());

export function notePass(db: Db, now: number): void {
  inTransaction(db, () => {
    const last = lastPassNote.get(db) ?? now;
    if (last - now > DAY_MS) beforeSetBackNote.set(db, last);
    lastPassNote.set(db, now);
    passProblemNote.set(db, null);
  });
}

/** The latest pass that lies before `now`, whatever the clock has done since. `now` where there is none. */
export function previousPass(db: Db, now: number): number {
  const earlier = [lastPassNote.get(db), beforeSetBackNote.get(db)].flatMap((at) => (at && at <= now ? at : []));
  return earlier.length > 0 ? Math.max(...earlier) : now;
}

interface Unstored {
  /** Why the latest pass or delivery failed, where the store could not take that down. */
  problem: string | null;
  /** The id of the last message that each channel was sent around the outbox. */
  told: Map<string, string>;
}

/** On `globalThis`, because the jobs, the pages and the routes each bundle their own copy of this module. */
const shared = globalThis as { dissentUnstored?: WeakMap<Db, Unstored> };

/** What this process keeps in memory while the store takes no writes. */
export function unstoredOf({ db }: { db: Db }): Unstored {
  shared.dissentUnstored ??= new WeakMap();
  const unstored = shared.dissentUnstored.get(db) ?? { problem: null, told: new Map() };
  shared.dissentUnstored.set(db, unstored);
  return unstored;
}
