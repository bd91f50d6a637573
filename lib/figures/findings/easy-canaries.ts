import { pairName, percent, percentRange } from "@/lib/base/format";
import { newFinding } from "@/lib/figures/audit";
import type { Finding, Measures, PairReport } from "@/lib/model/report";

/** Whether the checker plainly catches more of its canaries than of real faults: the two intervals do not meet. */
export function canariesLookEasy({ canaries, labels }: Pick<Measures, "canaries" | "labels">): boolean {
  return canaries.catch !== null && labels.catch !== null && canaries.catch.low > labels.catch.high;
}

export function easyCanaryFindings(pair: PairReport): Finding[] {
  const { maker, checker, current } = pair;
  const { canaries, labels, scope } = current;
  if (!canaries.catch || !labels.catch || !canariesLookEasy(current)) return [];
  return [
    newFinding({
      kind: "canaries_too_easy",
      subject: pairName(pair),
      maker,
      checker,

      count: labels.bad - labels.caught,
      events: [],
      evidence: { maker, checker, counted: "missed", ...scope.labels },
      summary: `${checker} catches ${percent(canaries.catch.rate)} of its canaries but only ${percentRange(labels.catch)} of real faults by ${maker}. The canaries look easier than real faults.`,
    }),
  ];
}
