import { groupBy } from "@/lib/base/collections";
import type { ReportContext } from "@/lib/figures/pairs/context";
import { mergeDays } from "@/lib/figures/pairs/days";
import { floorReport, floorsOf, lowestFloor, withMissingVotes } from "@/lib/figures/pairs/floor";
import { latestVerdicts } from "@/lib/figures/pairs/latest";
import { worstState } from "@/lib/model/catalogue/states";
import type { CheckerReport, PairReport } from "@/lib/model/report";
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
