import { type Db, prepared } from "@/db/connection";
import { UserError } from "@/lib/errors";
import { record } from "@/lib/ledger/append";
import { labelEvent, type Truth, type Verdict, type VerdictData, verdictEvent } from "@/lib/ledger/events";
import { MARKS } from "@/lib/ledger/marks";
import { decodeEvent } from "@/lib/ledger/read";
import { proposalKey } from "@/lib/ledger/stories";

export interface SpotCheck {
  proposal: string;
  maker: string;
  /** Null where the log does not hold it. */
  content: string | null;
  /** Null until the proposal has a label. Everything that could hint at the verdict is in here. */
  result: { truth: Truth; checker: string; verdict: Verdict; reason: string | null; event: number } | null;
}

interface Row {
  seq: number;
  marks: number;
  leaf: string;
  text: string | null;
}

/** A sampled verdict, as the person who labels it may see it. */
export function spotCheckOf(db: Db, seq: number): SpotCheck | undefined {
  const verdicts = prepared<Row>(db, SAME_PROPOSAL)
    .all(seq, verdictEvent.name)
    .map((row) => ({ ...decodeEvent<VerdictData, { reason?: string; content?: string }>(row), marks: row.marks }));
  const sampled = verdicts.find((verdict) => verdict.seq === seq);
  if (!sampled?.data.proposal) return undefined;
  const { proposal, maker, checker, verdict, content_hash } = sampled.data;
  // A later round may hold fixed content, and the label is about what this checker saw.
  const sameContent = verdicts.filter(({ data }) => content_hash && data.content_hash === content_hash);
  const content = [sampled, ...sameContent].find(({ text }) => text?.content)?.text?.content ?? null;
  const truth = truthOf(sampled.marks);
  const result = truth && { truth, checker, verdict, reason: sampled.text?.reason ?? null, event: seq };
  return { proposal, maker, content, result };
}

/** Records what a proposal really was. The latest label stands. */
export function labelProposal(db: Db, label: { proposal: string; truth: Truth; by: string }, now: number): number {
  const known = prepared<{ verdicts: number; labelledAt: number | null }>(
    db,
    `SELECT total(type = 'verdict') AS verdicts, max(iif(type = 'label', at, NULL)) AS labelledAt
     FROM events INDEXED BY events_by_proposal WHERE proposal_key = ? AND proposal = ? AND NOT retracted`,
  ).get(proposalKey(label.proposal), label.proposal);
  if (!known?.verdicts) throw new UserError(`No verdict is about a proposal "${label.proposal}".`, 404);
  // An imported label may be dated a little ahead of this clock, and would otherwise win.
  const at = Math.max(now, (known.labelledAt ?? 0) + 1);
  return record(db, labelEvent.create(at, label), label.by);
}

function truthOf(marks: number): Truth | null {
  if (marks & (MARKS.caught | MARKS.missed)) return "bad";
  return marks & (MARKS.passed | MARKS.false_rejection) ? "good" : null;
}

const SAME_PROPOSAL = `SELECT e.seq, e.marks, l.leaf, l.text FROM events sampled
  CROSS JOIN events e INDEXED BY events_by_proposal
    ON e.proposal_key = sampled.proposal_key AND e.proposal = sampled.proposal
  CROSS JOIN ledger l ON l.seq = e.seq WHERE sampled.seq = ? AND e.type = ? AND NOT e.retracted`;
