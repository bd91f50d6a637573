import type { PairReport } from "@/lib/report/types";
import { CATCH_MARGIN } from "@/lib/stats/diagnosis";
import { isUnder } from "@/lib/stats/is-under";
import { trialsToSettle } from "@/lib/stats/trials-needed";

export type ClaimState =
  | { state: "unclaimed" | "fails" | "indiscriminate" | "holds" }
  /** `more` known-bad canaries should settle it. Null where the measured rate is too near the line to say. */
  | { state: "unsettled"; more: number | null };

/** What canaries alone say of a pair's claimed catch rate. */
export function claimState({ claims, canaries, catch_alarm, diagnosis }: PairReport): ClaimState {
  if (!claims) return { state: "unclaimed" };
  const { bad, caught, catch: measured } = canaries;
  const claimed = claims.catch_rate;
  if (catch_alarm.open || (measured && isUnder(measured.high, claimed))) return { state: "fails" };
  if (diagnosis === "indiscriminate") return { state: "indiscriminate" };
  if (measured && !isUnder(measured.low, claimed - CATCH_MARGIN)) return { state: "holds" };
  return { state: "unsettled", more: trialsToSettle({ bad, caught, claimed }) };
}
