import type { Db } from "@/db/connection";
import { restoreEvent } from "@/lib/model/events/ledger";
import { readEvents } from "./events";

/** Each time that this ledger was restored from a backup, in the order written. */
export function restoresOf(db: Db) {
  return readEvents(db, restoreEvent).sort((a, b) => a.seq - b.seq);
}

/** Whether this event came from a backup, so that what followed it may be lost. */
export function isFromBackup(db: Db, seq: number): boolean {
  return restoresOf(db).some((restore) => restore.seq > seq);
}
