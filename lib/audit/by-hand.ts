import { type Db, inTransaction, prepared } from "@/db/connection";
import { UserError } from "@/lib/errors";
import { record } from "@/lib/ledger/append";
import { readEvents } from "@/lib/ledger/read";
import { byHandEvent } from "./events";

export interface ByHandRequest {
  /** The `group` of a send. */
  group: string;
  by_hand: boolean;
  note?: string;
}

/** Records that a group's sends, past and future, are written by hand, or takes that back. Gives how many it holds. */
export function markByHand(db: Db, { group, by_hand, note }: ByHandRequest, by: string, now: number): number {
  return inTransaction(db, () => {
    const size = prepared<number>(db, "SELECT count(*) FROM sends WHERE group_key = ?").pluck().get(group);
    if (!size) throw new UserError("No send belongs to this group. The Gate page lists the groups.", 404);
    if (markedGroups(db).has(group) !== by_hand) {
      const outcome = by_hand ? "marked" : "unmarked";
      record(db, byHandEvent.create(now, { group, outcome }, note ? { note } : undefined), by);
    }
    return size;
  });
}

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
  return prepared<number>(db, "SELECT seq FROM sends WHERE group_key = ? ORDER BY at DESC LIMIT 1").pluck().get(group);
}
