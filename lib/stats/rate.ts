import quantile from "@stdlib/stats-base-dists-beta-quantile";
import { memoized } from "@/lib/base/collections";

/** It is slow, and a report asks for the same counts many times. */
const betaQuantile = memoized(quantile as (p: number, alpha: number, beta: number) => number);

/** A share with its 95% interval. */
export interface Rate {
  rate: number;
  low: number;
  high: number;
}

/** `k` occurrences in `n` trials. */
export interface Count {
  k: number;
  n: number;
}

/** A rate whose point may be withheld while its interval still says something. */
export interface Estimate {
  rate: number | null;
  low: number;
  high: number;
}

/** The chance that a 95% interval leaves on each side. */
export const TAIL = 0.025;
/** The normal quantile that leaves `TAIL` above it. */
export const Z = 1.959963984540054;

/**
 * `k / n` with its 95% Clopper-Pearson interval: every true rate under which a count this low, or this high, has a
 * chance of at least 2.5%. Its ends are beta quantiles. Unlike the normal approximation it keeps its coverage at the
 * counts that matter here, such as no rejection in 74 verdicts. With no trials there is no rate.
 */
export function rate(k: number, n: number): Rate | null {
  if (!(k >= 0 && k <= n)) throw new RangeError(`A count of ${k} is not between 0 and ${n}`);
  if (n === 0) return null;
  return {
    rate: k / n,
    low: k === 0 ? 0 : betaQuantile(TAIL, k, n - k + 1),
    high: k === n ? 1 : betaQuantile(1 - TAIL, k + 1, n - k),
  };
}

/**
 * A share and its sampling variance after adding `extra` to each of the two outcomes. Without them a count of none,
 * or of all, would claim to be known exactly.
 */
export function smoothed({ k, n }: Count, extra: number): { share: number; variance: number } {
  const trials = n + 2 * extra;
  const share = (k + extra) / trials;
  return { share, variance: (share * (1 - share)) / trials };
}
