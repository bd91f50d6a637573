import { binomialLowerTail } from "./binomial";
import { CATCH_MARGIN } from "./diagnosis";
import { TAIL } from "./rate";

const MOST_TRIALS = 500;

/**
 * How many more known-bad canaries would make the claimed catch rate hold or fail, if the checker goes on catching at
 * the rate seen so far (or as claimed, before any trial). It is 0 once settled. A forecast, not a promise.
 */
export function trialsNeeded({
  bad,
  caught,
  claimed,
}: {
  bad: number;
  caught: number;
  claimed: number;
}): number | null {
  const pace = bad === 0 ? claimed : caught / bad;
  for (let more = 0; more <= MOST_TRIALS; more++) {
    if (isConclusive(caught + Math.round(more * pace), bad + more, claimed)) return more;
  }
  return null;
}

/** An exact interval excludes a rate just when that rate's tail is under 2.5%, and a tail is cheaper than a quantile. */
function isConclusive(caught: number, bad: number, claimed: number): boolean {
  if (bad === 0) return false;
  const supported = claimed - CATCH_MARGIN;
  const holds = supported <= 0 || 1 - binomialLowerTail(caught - 1, bad, supported) <= TAIL;
  return holds || binomialLowerTail(caught, bad, claimed) < TAIL;
}
