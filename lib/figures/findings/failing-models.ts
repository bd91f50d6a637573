import { count, counted, dayName, pairName } from "@/lib/base/format";
import { type Audit, checkResult, newFinding } from "@/lib/figures/audit";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { namedParts } from "@/lib/figures/pairs/side-by-side";
import type { PairReport } from "@/lib/model/report";

const kind = "model_under_floor";

/** Whether each of a checker's models or versions clears the floor on its own. */
export function auditModels(history: PairHistory, pair: PairReport): Audit {
  const { maker, checker, claims, alarm, recent } = pair;
  if (!claims || namedParts(history).length === 0) return { findings: [], checks: [] };
  const subject = pairName(pair);
  const findings = recent.failing_models.map(({ field, name, days, verdicts }) =>
    newFinding({
      kind,
      subject,
      group: `${field} ${name}`,
      maker,
      checker,
      count: verdicts.decided,
      events: [],
      evidence: { maker, checker, [field]: name, counted: "decided", ...days },
      summary: `${checker} runs as ${name} for part of ${maker}'s work. Since ${dayName(days.from)}, that part has rejected ${count(verdicts.disagreed)} of ${counted(verdicts.decided, "proposal")}.`,
      isDue: !alarm.open,
    }),
  );
  const checked = recent.verdicts.decided;
  return checkResult({ kind, subject, checked, missing: checked === 0 ? "verdicts" : undefined }, findings);
}
