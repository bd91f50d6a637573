import { pairName } from "@/lib/base/format";
import { pairHref } from "@/lib/base/links";
import { lastDays } from "@/lib/base/window";
import { floorReport, floorsOf } from "@/lib/figures/pairs/floor";
import { adviceFor } from "@/lib/figures/wording/advice";
import { floorProse, textOf } from "@/lib/figures/wording/sentences";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { FloorReport } from "@/lib/model/report";
import { isUnder } from "@/lib/stats/is-under";
import { type Condition, conditionKey, newCondition } from "./condition";
import { NOT_IN_REPORT, pairOf, type Watch, type WatchedPair, withdrawn } from "./watch";

const kind = "below_floor";

/** With `alerts.on_below`: the last seven days under the floor, with no test of significance. */
export const watchBelow: Watch = (context) => {
  const window = lastDays(7, context.today);
  const weekOf = ({ history }: WatchedPair) =>
    floorReport(history.days, floorsOf(history.settings.claims), { ...context, window });
  const summaryOf = (week: FloorReport) => `These are the last 7 days. ${textOf(floorProse(week, window))}`;

  const below = (pair: WatchedPair): Condition[] => {
    const { maker, checker, diagnosis } = pair.report;
    const week = weekOf(pair);
    if (week.status !== "below") return [];
    return [
      newCondition(kind, [maker, checker], {
        subject: pairName(pair.report),
        title: `${pairName(pair.report)} is under its floor`,
        about: { maker, checker },
        page: pairHref(pair.report, { ...window }),
        evidence: evidenceHref({ maker, checker, counted: "decided", ...window }),
        since: context.today,
        claimed: week.floor ?? undefined,
        summary: summaryOf(week),
        next: adviceFor("below", diagnosis).next,
        held: context.open.has(conditionKey("checker_breach", checker)),
      }),
    ];
  };

  const isOn = context.config.alerts.on_below;
  return {
    conditions: isOn ? [...context.pairs.values()].flatMap(below) : [],
    endingOf(facts) {
      const pair = pairOf(context, facts);
      if (!isOn) return withdrawn("alerts.on_below was switched off.");
      if (!pair) return NOT_IN_REPORT;
      const week = weekOf(pair);
      if (week.floor === null) return withdrawn("The claims were removed, so there is no floor.");
      if (week.status !== "ok") return null;
      if (isUnder(week.floor, facts.claimed ?? 0)) return withdrawn("The floor was lowered.");
      return { resolution: "recovered", summary: summaryOf(week) };
    },
  };
};
