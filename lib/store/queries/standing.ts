import { type Db, query } from "@/db/connection";
import { BUILT_IN_GATE, STANDING_APPROVAL } from "@/lib/model/events/gate";

/** One message that left under a standing approval. */
export interface StandingUse {
  rule: string;
  actor: string;
  action_class: string;
  /** Null once erased. */
  recipients: string[] | null;
}

const USES = `gate_decisions d INDEXED BY gate_decisions_in_time CROSS JOIN ledger l ON l.seq = d.seq
  WHERE d.gate = '${BUILT_IN_GATE}' AND d.scope = 'external' AND d.decision = 'allow' AND d.reason = '${STANDING_APPROVAL}'`;

/**
 * The first use dated `start` or later, and every use stored after it. It goes by the ledger's order, so that a use made
 * while the clock was set back still counts.
 */
export function standingUsesSince(db: Db, start: number): StandingUse[] {
  const first = query<number | null>(db, `SELECT min(d.seq) FROM ${USES} AND d.at >= ?`).pluck().get(start);
  if (!first) return [];
  return query<Omit<StandingUse, "recipients"> & { recipients: string | null }>(
    db,
    `SELECT l.leaf ->> '$.data.standing' AS rule, l.leaf ->> '$.data.actor' AS actor, d.action_class,
       l.text -> 'recipients' AS recipients
     FROM gate_decisions d NOT INDEXED CROSS JOIN ledger l ON l.seq = d.seq
     WHERE d.seq >= ? AND d.gate = ? AND d.reason = ?`,
  )
    .all(first, BUILT_IN_GATE, STANDING_APPROVAL)
    .map((use) => ({ ...use, recipients: JSON.parse(use.recipients ?? "null") }));
}

/** How many messages each rule allowed between two instants, most first. */
export function standingTotals(db: Db, { start, end }: { start: number; end: number }) {
  return query<{ rule: string; count: number }>(
    db,
    `SELECT l.leaf ->> '$.data.standing' AS rule, count(*) AS count FROM ${USES} AND d.at >= ? AND d.at < ?
     GROUP BY rule ORDER BY count DESC, rule`,
  ).all(start, end);
}

/** Whether Dissent's own clock has read `instant` or later since event `seq`, whatever it reads now. */
export function hasClockReached(db: Db, instant: number, seq: number): boolean {
  const source = `SELECT 1 FROM events INDEXED BY events_by_gate WHERE gate = @gate AND at >= @instant AND seq > @seq
    UNION ALL SELECT 1 FROM events INDEXED BY events_by_type WHERE type = 'checkpoint' AND at >= @instant AND seq > @seq`;
  return query(db, source).get({ gate: BUILT_IN_GATE, instant, seq }) !== undefined;
}
