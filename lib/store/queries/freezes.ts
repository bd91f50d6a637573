import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { BUILT_IN_GATE, freezeEvent } from "@/lib/model/events/gate";
import { readEvents } from "./events";

export interface FreezeState {
  frozen: boolean;
  /** When it last changed. */
  since?: number;
  /** Absent where the file was made or removed by hand. */
  by?: string;
}

/** The last one written, which is not the latest by time if the clock was ever set back. */
export function loggedFreeze(db: Db): FreezeState {
  // The plus keeps SQLite off the index by gate, which holds every decision.
  const latest = query<number | null>(db, "SELECT max(+seq) FROM events WHERE type = ? AND +gate = ?");
  const [last] = readEvents(db, freezeEvent, { seq: latest.pluck().get(freezeEvent.name, BUILT_IN_GATE) ?? 0 });
  return last ? { frozen: last.data.frozen, since: last.at, by: last.data.by } : { frozen: false };
}

export function latestEventFrom(db: Db, start: number): number | undefined {
  const latest = query<number | null>(db, "SELECT max(at) FROM events WHERE gate = ? AND at >= ?");
  return latest.pluck().get(BUILT_IN_GATE, start) ?? undefined;
}
