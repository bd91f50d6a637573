import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { byHandEvent } from "@/lib/model/events/gate";
import { readEvents } from "./events";

/** The groups that stand marked, each with the number of the event that marked it. */
export function markedGroups(db: Db): Map<string, number> {
  const marked = new Map<string, number>();
  // In the order written, which a clock set back cannot change.
  for (const { seq, data } of readEvents(db, byHandEvent).sort((a, b) => a.seq - b.seq)) {
    if (data.outcome === "marked") marked.set(data.group, seq);
    else marked.delete(data.group);
  }
  return marked;
}

export function latestOfGroup(db: Db, group: string): number | undefined {
  return query<number>(db, "SELECT seq FROM sends WHERE group_key = ? ORDER BY at DESC LIMIT 1").pluck().get(group);
}

export function groupSize(db: Db, group: string): number {
  return query<number>(db, "SELECT count(*) FROM sends WHERE group_key = ?").pluck().get(group) ?? 0;
}
