import { type Concern, worstPairsFirst } from "@/lib/pairs/concern";
import type { Check, Finding, PairReport, Report } from "@/lib/report/types";

type TrialCounts = Pick<PairReport["labels"], "bad" | "caught" | "good" | "false_rejections">;

export interface PairFigures
  extends Pick<PairReport, "maker" | "checker" | "status" | "diagnosis" | "floor" | "claims" | "verdicts"> {
  concern: Concern;
  canaries: TrialCounts;
  labels: TrialCounts;
  independence: number;
}

/** What a sign-off keeps of a report: the counts and conclusions, from which every rate follows. It is stored. */
export interface WeekFigures {
  pairs: PairFigures[];
  checkers: Pick<Report["checkers"][number], "checker" | "status" | "floor" | "verdicts">[];
  findings: Pick<Finding, "kind" | "subject" | "group" | "severity" | "count">[];
  checks: Record<Check["result"], number>;
}

export function figuresOf({ pairs, checkers, findings, checks, window }: Report): WeekFigures {
  const tally = (result: Check["result"]) => checks.filter((check) => check.result === result).length;
  return {
    pairs: worstPairsFirst(pairs, window.to).map(({ pair, concern }) => ({
      maker: pair.maker,
      checker: pair.checker,
      status: pair.status,
      diagnosis: pair.diagnosis,
      concern,
      floor: pair.floor,
      claims: pair.claims,
      verdicts: pair.verdicts,
      canaries: trialsOf(pair.canaries),
      labels: trialsOf(pair.labels),
      independence: pair.independence.score,
    })),
    checkers: checkers.map(({ checker, status, floor, verdicts }) => ({ checker, status, floor, verdicts })),
    findings: findings.map(({ kind, subject, group, severity, count }) => ({ kind, subject, group, severity, count })),
    checks: { passed: tally("passed"), failed: tally("failed"), not_checkable: tally("not_checkable") },
  };
}

function trialsOf({ bad, caught, good, false_rejections }: TrialCounts): TrialCounts {
  return { bad, caught, good, false_rejections };
}
