import { type Db, inTransaction } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { byHandEvent } from "@/lib/model/events/gate";
import { record } from "@/lib/store/ledger/append";
import { groupSize, markedGroups } from "@/lib/store/queries/sends";

export interface ByHandRequest {
  /** The `group` of a send. */
  group: string;
  by_hand: boolean;
  note?: string;
}

/** Records that a group's sends, past and future, are written by hand, or takes that back. Gives how many it holds. */
export function markByHand(db: Db, { group, by_hand, note }: ByHandRequest, by: string, now: number): number {
  return inTransaction(db, () => {
    const size = groupSize(db, group);
    if (!size) throw new UserError("No send belongs to this group. The Gate page lists the groups.", 404);
    if (markedGroups(db).has(group) !== by_hand) {
      const outcome = by_hand ? "marked" : "unmarked";
      record(db, byHandEvent.create(now, { group, outcome }, note ? { note } : undefined), by);
    }
    return size;
  });
}
