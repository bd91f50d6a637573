import { groupBy } from "@/lib/base/collections";
import type { ReportContext } from "@/lib/figures/pairs/context";
import { mergeDays } from "@/lib/figures/pairs/days";
import { type FloorOn, floorReport, floorsOf, withMissingVotes } from "@/lib/figures/pairs/floor";
import type { CheckerReport } from "@/lib/model/report";

/** Each checker over all its makers. Five verdicts a day split over thirty makers prove nothing pair by pair. */
export function checkerReports(context: ReportContext): CheckerReport[] {
  const active = context.histories.filter((history) => history.days.length > 0);
  return [...groupBy(active, (history) => history.checker)]
    .filter(([, histories]) => histories.length > 1)
    .map(([checker, histories]) => {
      const held = floorReport(
        mergeDays(histories.map((history) => history.days)),
        lowest(histories.map((history) => floorsOf(history.settings.claims))),
        context,
      );
      const makers = histories.map((history) => history.maker);
      return { checker, makers, ...(histories[0]?.panel ? withMissingVotes(held) : held) };
    });
}

/** The lowest of the makers' floors. Makers with no claims are skipped, or one stray name would switch the alarm off. */
function lowest(floors: FloorOn[]): FloorOn {
  return (day) => {
    const lowestFloor = floors.reduce((low, floorOn) => Math.min(low, floorOn(day) ?? low), Number.POSITIVE_INFINITY);
    return Number.isFinite(lowestFloor) ? lowestFloor : null;
  };
}
