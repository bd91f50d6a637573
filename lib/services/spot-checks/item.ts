import type { Db } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { MARKS } from "@/lib/model/events/marks";
import type { LabelData } from "@/lib/model/events/verdicts";
import { labelEvent, type Truth, type Verdict } from "@/lib/model/events/verdicts";
import { record } from "@/lib/store/ledger/append";
import { labelStatus, verdictsBeside } from "@/lib/store/queries/spot-checks";

export interface SpotCheck {
  proposal: string;
  maker: string;
  /** Null where the log does not hold it. */
  content: string | null;
  /** Null until the proposal has a label. Everything that could hint at the verdict is in here. */
  result: { truth: Truth; checker: string; verdict: Verdict; reason: string | null; event: number } | null;
}

/** A sampled verdict, as the person who labels it may see it. */
export function spotCheckOf(db: Db, seq: number): SpotCheck | undefined {
  const verdicts = verdictsBeside(db, seq);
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

/** Records what a proposal really was. The latest label given here stands, whatever was ingested. */
export function labelProposal(
  db: Db,
  label: Pick<LabelData, "proposal" | "truth" | "inclusion"> & { by: string },
  now: number,
): number {
  const known = labelStatus(db, label.proposal);
  if (!known?.verdicts) throw new UserError(`No verdict is about a proposal "${label.proposal}".`, 404);
  // The clock may have been set back since the last label, which would otherwise win.
  const at = Math.max(now, (known.labelledAt ?? 0) + 1);
  return record(db, labelEvent.create(at, label), label.by);
}

function truthOf(marks: number): Truth | null {
  if (marks & (MARKS.caught | MARKS.missed)) return "bad";
  return marks & (MARKS.passed | MARKS.false_rejection) ? "good" : null;
}
