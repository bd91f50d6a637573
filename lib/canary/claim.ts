import type { PairReport } from "@/lib/report/types";
import { CATCH_MARGIN } from "@/lib/stats/diagnosis";
import { discriminates } from "@/lib/stats/discrimination";
import { isUnder } from "@/lib/stats/is-under";
import { trialsToSettle } from "@/lib/stats/trials-needed";

export type ClaimState =
  /** `needs_decoys`: it catches enough, but nothing yet shows that it would not reject anything at all. */
  | { state: "unclaimed" | "fails" | "indiscriminate" | "needs_decoys" | "holds" }
  /** `more` known-bad canaries should settle it. Null where the measured rate is too near the line to say. */
  | { state: "unsettled"; more: number | null };

/** Where a pair's claimed catch rate stands. Only canaries can support it here, though labels too can refute it. */
export function claimState({ claims, canaries, catch_alarm, diagnosis }: PairReport): ClaimState {
  if (!claims) return { state: "unclaimed" };
  if (diagnosis === "indiscriminate") return { state: "indiscriminate" };
  if (catch_alarm.open || diagnosis === "rubber_stamp" || diagnosis === "overclaimed") return { state: "fails" };
  const { bad, caught, good, false_rejections, catch: measured } = canaries;
  const claimed = claims.catch_rate;
  if (!measured || isUnder(measured.low, claimed - CATCH_MARGIN)) {
    return { state: "unsettled", more: trialsToSettle({ bad, caught, claimed }) };
  }
  return { state: good > 0 && discriminates(measured.rate, false_rejections / good) ? "holds" : "needs_decoys" };
}
