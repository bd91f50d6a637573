import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { Clock } from "@/lib/base/clock";

export interface CommitmentCheck {
  /** How many reveals there are. */
  revealed: number;
  /** Commitments that are not due yet. */
  pending: number;
  /** The `canary_commitment` events that are past their time, each with how many reveals it lacks. */
  overdue: { seq: number; missing: number; due: number }[];
  /** The reveals that open no earlier commitment, or that claim to be unsent while a verdict on them is on record. */
  unmatched: number[];
}

/** Holds reveals against commitments. A miss that was dropped leaves an overdue commitment; an invented catch has none. */
export function checkCommitments(db: Db, time: number | Clock, end = Number.POSITIVE_INFINITY): CommitmentCheck {
  const number = (source: string, ...values: number[]) =>
    query<number>(db, source)
      .pluck()
      .get(...values) ?? 0;
  const dueAt = (now: number) => ({
    pending: number("SELECT count(*) FROM canary_commitments WHERE due >= ?", now),
    overdue: query<CommitmentCheck["overdue"][number]>(
      db,
      "SELECT seq, count(*) AS missing, due FROM canary_commitments WHERE due < ? GROUP BY seq ORDER BY seq",
    ).all(now),
  });
  return {
    revealed: number("SELECT count(*) FROM canaries"),
    ...Clock.at(time).ask((now) => dueAt(Math.min(now, end))),
    unmatched: query<number>(
      db,
      `SELECT seq FROM canaries WHERE NOT committed
       UNION SELECT c.seq FROM events c INDEXED BY events_by_outcome
         CROSS JOIN events v INDEXED BY events_by_proposal ON v.proposal_key = c.proposal_key AND v.proposal = c.proposal
       WHERE c.outcome = 'unsent' AND c.outcome <> 'approve' AND c.type = 'canary' AND v.type = 'verdict'
       ORDER BY 1`,
    )
      .pluck()
      .all(),
  };
}
