import type { Count } from "./rate";

/**
 * A share and its sampling variance after adding `extra` to each of the two outcomes. Without them a count of none,
 * or of all, would claim to be known exactly.
 */
export function smoothed({ k, n }: Count, extra: number): { share: number; variance: number } {
  const trials = n + 2 * extra;
  const share = (k + extra) / trials;
  return { share, variance: (share * (1 - share)) / trials };
}
