import { groupBy } from "@/lib/base/collections";
import { addDays } from "@/lib/base/days";
import { lastDays } from "@/lib/base/window";
import type { ReportContext } from "@/lib/figures/pairs/context";
import { countsIn, mergeDays } from "@/lib/figures/pairs/days";
import { floorReport, floorsOf, lowestFloor, withMissingVotes } from "@/lib/figures/pairs/floor";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { latestVerdicts } from "@/lib/figures/pairs/latest";
import { worstState } from "@/lib/model/catalogue/states";
import type { CheckerReport, FloorReport, PairReport } from "@/lib/model/report";
import { pooledState, recentRates, worstPairFirst } from "./state";

/** Each checker over all its makers. Five verdicts a day split over thirty makers prove nothing pair by pair. */
export function checkerReports(context: ReportContext, pairs: readonly PairReport[]): CheckerReport[] {
  const active = context.histories.filter((history) => history.days.length > 0);
  const pairsOf = groupBy(pairs, ({ checker }) => checker);
  return [...groupBy(active, (history) => history.checker)]
    .filter(([, histories]) => histories.length > 1)
    .map(([checker, histories]): CheckerReport => {
      const days = mergeDays(histories.map((history) => history.days));
      const floorOn = lowestFloor(histories.map((history) => floorsOf(history.settings.claims)));
      const isPanel = histories.some(({ panel }) => panel);
      const counted = floorReport(days, floorOn, context.acceptedOn({ checker }), context);
      if (isShiftOfWork(histories, counted.drop_alarm))
        counted.drop_alarm = {
          ...counted.drop_alarm,
          open: false,
          since: null,
          began: null,
          spans: counted.drop_alarm.spans.slice(0, -1),
        };
      const held = isPanel ? withMissingVotes(counted) : counted;
      const recent = {
        ...recentRates({ days, floorOn, held, isPanel }, context.lastDay),
        latest: latestVerdicts(context, days, isPanel ? [] : histories.flatMap(({ streams }) => streams)),
      };
      const pooled_state = pooledState(held, recent);
      const parts = (pairsOf.get(checker) ?? []).map(({ state }) => state);
      const state = worstState(pooled_state ? [pooled_state, ...parts] : parts) ?? "dormant";
      return { checker, makers: histories.map(({ maker }) => maker), state, pooled_state, ...held, recent };
    })
    .sort(worstPairFirst);
}

/** The share of the disagreements that its makers' own earlier rates predict, above which a checker has not changed. */
const UNCHANGED = 0.75;

/** A pooled rate also falls when work moves from a careless maker to a careful one, though the checker is as strict as ever. */
function isShiftOfWork(histories: PairHistory[], { began, usual_rate }: FloorReport["drop_alarm"]): boolean {
  if (!began) return false;
  let [expected, seen] = [0, 0];
  for (const { days } of histories) {
    const before = countsIn(days, lastDays(365, addDays(began, -1)));
    const after = countsIn(days, { from: began, to: days.at(-1)?.day ?? began });
    // One verdict at the pooled rate stands in for a maker that has no past.
    expected += (after.decided * (before.disagreed + (usual_rate ?? 0))) / (before.decided + 1);
    seen += after.disagreed;
  }
  return seen >= UNCHANGED * expected;
}
