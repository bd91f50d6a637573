import { sumOf } from "@/lib/base/collections";
import type { Day } from "@/lib/base/days";
import { spanName } from "@/lib/base/format";
import type { Window } from "@/lib/base/window";

/** `k` of `n` on a day. A list of these is oldest first, and may have several for one day. */
export interface DayTrials {
  day: Day;
  n: number;
  k: number;
}

export interface Stretch {
  window: Window;
  n: number;
  k: number;
}

export function stretchFrom(trials: readonly DayTrials[], from: Day): Stretch | undefined {
  const taken = trials.filter(({ day }) => day >= from);
  const [first, last] = [taken[0], taken.at(-1)];
  if (!first || !last) return undefined;
  return { window: { from: first.day, to: last.day }, n: sumOf(taken, ({ n }) => n), k: sumOf(taken, ({ k }) => k) };
}

/**
 * The figures since the likeliest start of a drop, which is no later than the alarm. A fixed window would mix in the
 * good days before it, and an alert could then quote a rate that looks fine.
 */
export function sinceTheDrop(trials: readonly DayTrials[], claimed: number, opened: Day): Stretch | undefined {
  let best = { from: opened, evidence: 0 };
  let [n, k] = [0, 0];
  for (const [index, trial] of [...trials.entries()].reverse()) {
    n += trial.n;
    k += trial.k;
    const startsItsDay = trials[index - 1]?.day !== trial.day;
    if (!startsItsDay || trial.day > opened || k / n >= claimed) continue;
    const evidence = logRatio(k, n * claimed) + logRatio(n - k, n * (1 - claimed));
    if (evidence > best.evidence) best = { from: trial.day, evidence };
  }
  return stretchFrom(trials, best.from);
}

export function during(window: Window): string {
  return `${window.from === window.to ? "On" : "From"} ${spanName(window)}`;
}

/** One outcome's part in the log-likelihood ratio of the observed rate against the claimed one. */
function logRatio(seen: number, expected: number): number {
  return seen === 0 ? 0 : seen * Math.log(seen / expected);
}
