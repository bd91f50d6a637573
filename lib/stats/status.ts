import { isUnder } from "./is-under";
import { type Rate, rate } from "./rate";

export const STATUSES = ["unclaimed", "breach", "silent", "insufficient", "below", "ok"] as const;
export type Status = (typeof STATUSES)[number];

/** The rule of three: seeing none where three were expected has a chance under 5%. */
const EXPECTED_TO_JUDGE = 3;

/** Where a window's disagreements stand against the floor. Too few verdicts to tell is never `ok`. */
export function statusOf(pair: {
  floor: number | null;
  decided: number;
  disagreed: number;
  alarmOpen: boolean;
}): Status {
  const { floor, decided, disagreed, alarmOpen } = pair;
  if (floor === null) return "unclaimed";
  if (alarmOpen) return "breach";
  const disagreement = rate(disagreed, decided);
  if (disagreement === null) return "silent";
  if (verdictsNeeded(floor, decided) > 0 && isUnder(disagreement.low, floor)) return "insufficient";
  return isUnder(disagreement.rate, floor) ? "below" : "ok";
}

/** How many more verdicts it takes for a total lack of disagreement to mean something. */
export function verdictsNeeded(floor: number, decided: number): number {
  const nearest = Math.round(EXPECTED_TO_JUDGE / floor);
  const enough = isUnder(nearest * floor, EXPECTED_TO_JUDGE) ? nearest + 1 : nearest;
  return Math.max(0, enough - decided);
}

/** The most that the checker can be catching if the maker errs as claimed: every disagreement counted as a catch. */
export function impliedCeiling(disagreement: Rate, errorRate: number): number {
  return Math.min(1, disagreement.high / errorRate);
}
