import type { CanaryFigures, PairReport } from "@/lib/model/report";
import { type CatchEvidence, catchesEnough, rejectsGoodAlike } from "@/lib/stats/diagnosis";
import { rate } from "@/lib/stats/rate";
import { trialsNeeded } from "@/lib/stats/trials-needed";

export type ClaimState =
  /** `needs_decoys`: it catches enough, but nothing yet shows that it would not reject anything at all. */
  | { state: "unclaimed" | "fails" | "indiscriminate" | "needs_decoys" | "holds" }
  /** It would catch enough, were it not for the known-bad canaries that it never decided. */
  | { state: "needs_answers" }
  /** `more` known-bad canaries should settle it. Null where the measured rate is too near the line to say. */
  | { state: "unsettled"; more: number | null };

/** Where a pair's claimed catch rate stands. Only canaries can support it here, though labels too can refute it. */
export function claimState({ claims, canaries, catch_alarm, diagnosis }: PairReport): ClaimState {
  if (!claims) return { state: "unclaimed" };
  if (diagnosis === "indiscriminate") return { state: "indiscriminate" };
  if (catch_alarm.open || diagnosis === "rubber_stamp" || diagnosis === "overclaimed") return { state: "fails" };
  const evidence = canaryEvidence(canaries);
  const claimed = claims.catch_rate;
  if (catchesEnough(evidence, claimed)) {
    return { state: canaries.good > 0 && !rejectsGoodAlike(evidence) ? "holds" : "needs_decoys" };
  }
  if (catchesEnough({ ...evidence, atWorst: null }, claimed)) return { state: "needs_answers" };
  return { state: "unsettled", more: trialsNeeded({ bad: canaries.bad, caught: canaries.caught, claimed }) };
}

export function canaryEvidence(canaries: CanaryFigures): CatchEvidence {
  const { bad, caught, good, false_rejections, undecided_bad } = canaries;
  return {
    ...canaries,
    falseRejection: good > 0 ? false_rejections / good : null,
    atWorst: undecided_bad > 0 ? rate(caught, bad + undecided_bad) : null,
  };
}
