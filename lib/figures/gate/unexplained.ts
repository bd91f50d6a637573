import { type Db, query } from "@/db/connection";
import { type Match, type Send, TEN_MINUTES_MS } from "./match-sends";

const HOUR_MS = 3_600_000;

/**
 * Where no gate's ids or hashes agree with the sends, either the gate hashes in another way or its host files none of its
 * mail. This gives the sends that are strays in both cases, since no allow is left that could be theirs: none is near in
 * time, or those that are went to other people. One allow explains one send.
 */
export function unexplainedSends(
  db: Db,
  gates: string[],
  inTimeOrder: readonly Send[],
  matches: Map<number, Match>,
): Set<number> {
  const spent = new Set([...matches.values()].map(({ decision }) => decision.seq));
  // An allow that knows its Message-ID was logged as the mail was made. One that does not may precede a queue.
  const near = query<{ seq: number; envelope: string | null }>(
    db,
    `SELECT d.seq, d.envelope FROM json_each(@gates) AS gates
     CROSS JOIN gate_decisions d INDEXED BY gate_decisions_in_time ON d.gate = gates.value CROSS JOIN events e USING (seq)
     WHERE d.scope = 'external' AND d.decision = 'allow' AND d.at BETWEEN @at - ${HOUR_MS} AND @at + ${HOUR_MS}
     AND (e.message_id IS NULL OR abs(d.at - @at) <= ${TEN_MINUTES_MS}) ORDER BY d.at, d.envelope`,
  );
  const unexplained = new Set<number>();
  for (const send of inTimeOrder) {
    if (matches.has(send.seq) || send.setAside) continue;
    const allow = near
      .all({ gates: JSON.stringify(gates), at: send.at })
      .find(({ seq, envelope }) => !spent.has(seq) && (!envelope || !send.envelope || envelope === send.envelope));
    if (allow) spent.add(allow.seq);
    else unexplained.add(send.seq);
  }
  return unexplained;
}
