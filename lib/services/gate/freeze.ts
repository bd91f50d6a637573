import { inTransaction } from "@/db/connection";
import { BUILT_IN_GATE, freezeEvent } from "@/lib/model/events/gate";
import { record } from "@/lib/store/ledger/append";
import type { FreezeState } from "@/lib/store/queries/freezes";
import { latestEventFrom, loggedFreeze } from "@/lib/store/queries/freezes";
import type { Store } from "@/lib/store/store";
import { isFrozen, writeFreezeFile } from "./freeze-file";
import { laterThan } from "./later-than";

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
