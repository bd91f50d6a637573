import { inTransaction, isBusy } from "@/db/connection";
import { withoutWaiting } from "@/db/write-lock";
import { messageOf } from "@/lib/base/errors";
import { BUILT_IN_GATE, freezeEvent } from "@/lib/model/events/gate";
import { frozenBy, isFrozen, writeFreezeFile } from "@/lib/store/freeze-file";
import { record } from "@/lib/store/ledger/append";
import type { FreezeState } from "@/lib/store/queries/freezes";
import { latestEventFrom, loggedFreeze } from "@/lib/store/queries/freezes";
import type { Store } from "@/lib/store/store";
import { laterThan } from "./later-than";

export function setFreeze(store: Store, frozen: boolean, by: string, now: number): FreezeState {
  if (frozen) return freeze(store, by, now);
  return inTransaction(store.db, () => {
    syncFreeze(store, now);
    writeFreezeFile(store.dir, false);
    return syncFreeze(store, now, by);
  });
}

/** It holds at once, even while the store is locked or full. The next decision, or the gate's job, then logs it. */
function freeze(store: Store, by: string, now: number): FreezeState {
  writeFreezeFile(store.dir, true, by);
  try {
    return withoutWaiting(store.db, () => syncFreeze(store, now, by));
  } catch (error) {
    if (!isBusy(error))
      console.error(`Sending is frozen. That will be logged once the store can be written: ${messageOf(error)}`);
    return { frozen: true, since: now, by };
  }
}

/** Reads the file, which alone decides, and logs it if the ledger says otherwise. */
export function syncFreeze({ db, dir }: Store, now: number, changedBy?: string): FreezeState {
  const logged = loggedFreeze(db);
  if (logged.frozen === isFrozen(dir)) return logged;
  return inTransaction(db, () => {
    const frozen = isFrozen(dir);
    const before = loggedFreeze(db);
    if (before.frozen === frozen) return before;
    const by = changedBy ?? (frozen ? frozenBy(dir) : undefined);
    const since = laterThan(now, latestEventFrom(db, now));
    record(db, freezeEvent.create(since, { gate: BUILT_IN_GATE, frozen, by }), by);
    return { frozen, since, by };
  });
}
