import betaCdf from "@stdlib/stats-base-dists-beta-cdf";

/**
 * The chance of `k` or fewer occurrences in `n` trials of chance `p`: the exact one-sided p-value of a count under its
 * floor. The sum of binomial terms equals one incomplete beta function, so a million trials cost the same as ten.
 */
export function binomialLowerTail(k: number, n: number, p: number): number {
  if (k < 0) return 0;
  if (k >= n) return 1;
  return betaCdf(1 - p, n - k, k + 1);
}
