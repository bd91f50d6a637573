import { and, eq, gte, max, sql } from "drizzle-orm";
import { type Db, inTransaction } from "@/db/connection";
import { events } from "@/db/schema/events";
import { BUILT_IN_GATE, freezeEvent } from "@/lib/audit/events";
import { record } from "@/lib/ledger/append";
import { readEvents } from "@/lib/ledger/read";
import type { Store } from "@/lib/store/store";
import { isFrozen, writeFreezeFile } from "./freeze-file";
import { laterThan } from "./later-than";

export interface FreezeState {
  frozen: boolean;
  /** When it last changed. */
  since?: number;
  /** Absent where the file was made or removed by hand. */
  by?: string;
}

export function setFreeze(store: Store, frozen: boolean, by: string, now: number): FreezeState {
  // A freeze must bite at once, even while the store is locked or full.
  if (frozen) writeFreezeFile(store.dir, true);
  return inTransaction(store.db, () => {
    if (!frozen) syncFreeze(store, now);
    writeFreezeFile(store.dir, frozen);
    return syncFreeze(store, now, by);
  });
}

/** Reads the file, which alone decides, and logs it if the ledger says otherwise. */
export function syncFreeze({ db, dir }: Store, now: number, by?: string): FreezeState {
  const logged = loggedFreeze(db);
  if (logged.frozen === isFrozen(dir)) return logged;
  return inTransaction(db, () => {
    const frozen = isFrozen(dir);
    const before = loggedFreeze(db);
    if (before.frozen === frozen) return before;
    const since = laterThan(now, latestEventFrom(db, now));
    record(db, freezeEvent.create(since, { gate: BUILT_IN_GATE, frozen, by }), by);
    return { frozen, since, by };
  });
}

/** The last one written, which is not the latest by time if the clock was ever set back. */
function loggedFreeze(db: Db): FreezeState {
  // The plus keeps SQLite off the index by gate, which holds every decision.
  const ours = and(eq(events.type, freezeEvent.name), sql`+${events.gate} = ${BUILT_IN_GATE}`);
  const seq = db
    .select({ seq: max(sql`+${events.seq}`) })
    .from(events)
    .where(ours);
  const [last] = readEvents(db, freezeEvent, { where: eq(events.seq, seq) });
  return last ? { frozen: last.data.frozen, since: last.at, by: last.data.by } : { frozen: false };
}

function latestEventFrom(db: Db, start: number): number | undefined {
  const ours = and(eq(events.gate, BUILT_IN_GATE), gte(events.at, start));
  return (
    db
      .select({ at: max(events.at) })
      .from(events)
      .where(ours)
      .get()?.at ?? undefined
  );
}
