import { type Db, query } from "@/db/connection";
import { BUILT_IN_GATE, gateEvent, STANDING_APPROVAL } from "@/lib/model/events/gate";

/** What a key can ask of the built-in gate with no approval. A dry run counts as a refusal. */
export type Unapproved = "refusal" | "to_owner";

/** The times of one key's decisions of a kind between two instants, newest first. */
export function unapprovedTimes(db: Db, actor: string, kind: Unapproved, start: number, end: number): number[] {
  return query<number>(
    db,
    `SELECT at FROM events INDEXED BY events_by_gate CROSS JOIN ledger USING (seq)
     WHERE gate = ? AND at > ? AND at < ? AND type = ? AND leaf ->> '$.data.actor' = ?
       AND CASE leaf ->> '$.data.reason' WHEN 'approved' THEN NULL WHEN '${STANDING_APPROVAL}' THEN NULL
           WHEN 'owner_channel' THEN 'to_owner' ELSE 'refusal' END = ?
     ORDER BY at DESC`,
  )
    .pluck()
    .all(BUILT_IN_GATE, start, end, gateEvent.name, actor, kind);
}
