import { METHOD } from "@/lib/model/method";
import type { Check, Report, TrialCounts } from "@/lib/model/report";
import type { WeekFigures } from "@/lib/model/review";

export function figuresOf({ pairs, checkers, findings, checks }: Report): WeekFigures {
  const tally = (result: Check["result"]) => checks.filter((check) => check.result === result).length;
  return {
    method: METHOD.version,
    pairs: pairs.map((pair) => ({
      maker: pair.maker,
      checker: pair.checker,
      status: pair.status,
      diagnosis: pair.diagnosis,
      state: pair.state,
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
