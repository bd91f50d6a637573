import type { LabelsOf } from "@/lib/figures/labels/figures";
import type { ReportContext } from "@/lib/figures/pairs/context";
import { findPanels, jointAnswers } from "@/lib/figures/panels/joint";
import { trialWeights } from "@/lib/figures/panels/report";
import { FEWEST_ITEMS, scoreOf } from "./score";
import { bothRates, ruleOf } from "./sentences";

/** What one of the report's panels does to good work, which its joint misses alone would hide. */
export interface PanelCost {
  /** Good items that every seat decided, and those of them that any seat rejected. */
  good: number;
  rejected_by_any: number;
  /** Both of its rates, beside those of its best seat on the same items. */
  summary: string;
}

export function panelCosts(context: ReportContext, labelsOf: LabelsOf): Map<string, PanelCost> {
  const costs = findPanels(context).map((panel): [string, PanelCost] => {
    const { id, checkers, needs, source } = panel;
    const trials = [...panel.trials, ...panel.goodTrials()];
    const weights = trialWeights(context, labelsOf, panel, trials);
    const scoreWith = (seats: string[], approvals: number) =>
      scoreOf(
        trials.map(({ item, truth, answers }, index) => ({
          item,
          truth,
          weight: weights?.[index] ?? 1,
          disagreed: seats.filter((seat) => !answers.get(seat)?.disagreed).length < approvals,
        })),
      );
    const together = scoreWith(checkers, needs ?? checkers.length);
    const [best] = checkers
      .map((checker) => ({ checker, ...scoreWith([checker], 1) }))
      .sort((a, b) => (b.balanced_accuracy ?? 0) - (a.balanced_accuracy ?? 0));
    const rule = needs === null ? "if all must approve" : `where ${ruleOf({ checkers, needs })}`;
    const alone =
      best && Math.min(together.bad, together.good) >= FEWEST_ITEMS
        ? ` Alone, its best member ${best.checker} ${bothRates(best)}.`
        : "";
    const summary = `By ${source}, and ${rule}, the panel ${bothRates(together)}.${alone}`;
    return [id, { good: together.good, rejected_by_any: jointAnswers(panel, "rejected_by_any").length, summary }];
  });
  return new Map(costs);
}
