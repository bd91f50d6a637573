import { addDays, type Day } from "@/lib/base/days";
import type { State } from "@/lib/model/catalogue/states";
import { STATE_NAMES } from "@/lib/model/catalogue/states";
import type { PairReport } from "@/lib/model/report";

/** A pair with no verdict in this many days is silent, however well it did before. */
export const SILENT_DAYS = 7;
/** A pair that the config does not list stops being missed after this many days without a verdict. */
export const DORMANT_DAYS = 56;

export function concernOf(pair: PairReport, lastDay: Day): State {
  const { status, diagnosis, verdicts } = pair;
  if (diagnosis === "rubber_stamp") return "rubber_stamp";
  if (status === "breach") return "breach";
  if (diagnosis === "indiscriminate" || diagnosis === "overclaimed") return diagnosis;
  if (verdicts.undecided > verdicts.decided) return "undecided";
  if (status === "below" || isBelowOver90Days(pair)) return "below";
  const spokeWithin = (days: number) => (pair.last_active ?? "") > addDays(lastDay, -days);
  if (verdicts.decided > 0 && (status === "unclaimed" || spokeWithin(SILENT_DAYS))) return status;
  return pair.configured || spokeWithin(DORMANT_DAYS) ? "silent" : "dormant";
}

/** Worst concern first, and within one, the furthest under its floor, then the busiest. */
export function worstPairsFirst(pairs: readonly PairReport[], lastDay: Day): { pair: PairReport; concern: State }[] {
  return pairs
    .map((pair) => ({ pair, concern: concernOf(pair, lastDay) }))
    .sort(
      (a, b) =>
        STATE_NAMES.indexOf(a.concern) - STATE_NAMES.indexOf(b.concern) ||
        (a.pair.p_value ?? 1) - (b.pair.p_value ?? 1) ||
        b.pair.verdicts.decided - a.pair.verdicts.decided,
    );
}

/** A quiet pair has too few verdicts in every single week, and would otherwise never be raised. */
function isBelowOver90Days({ last_90_days, floor }: PairReport): boolean {
  const high = last_90_days?.disagreement?.high;
  return high !== undefined && floor !== null && high < floor;
}
