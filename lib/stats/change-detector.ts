import type { Count } from "./rate";

/** How far the rate may have fallen, as a share of the floor. */
const DROPS = [0.002, 0.05, 0.25, 0.5, 0.75, 0.9];

/**
 * A Shiryaev-Roberts detector of a rate that has fallen under its floor.
 *
 * For each size of drop it sums, over every day on which the drop could have begun, how much likelier the counts since
 * then are under the drop than at the floor. Each day's factor has a mean of at most 1 while the day's rate has a mean
 * of at least the floor and varies no more than a gamma law whose squared relative spread is the `allowance`. The sum
 * then grows by at most 1 a day on average, so its chance of reaching `365 / a` within 365 days is at most `a`.
 *
 * It works in logs, because a busy day's factor is beyond the range of a double.
 */
export class ChangeDetector<Day> {
  private readonly drops = DROPS.map((share) => ({
    share,
    logSum: Number.NEGATIVE_INFINITY,
    /** The largest single term of the sum, and the day on which its drop would have begun. */
    logBest: Number.NEGATIVE_INFINITY,
    start: undefined as Day | undefined,
  }));

  /** The log of the mean of the sums. */
  get logEvidence(): number {
    let top = Number.NEGATIVE_INFINITY;
    for (const { logSum } of this.drops) top = Math.max(top, logSum);
    let sum = 0;
    for (const { logSum } of this.drops) sum += Math.exp(logSum - top);
    return top + Math.log(sum / DROPS.length);
  }

  /** The likeliest first day of the drop. */
  get began(): Day | undefined {
    return this.drops.reduce((best, drop) => (drop.logBest > best.logBest ? drop : best)).start;
  }

  /** Adds one day on which `k` of `n` verdicts were disagreements. */
  observe(day: Day, { k, n }: Count, floor: number, allowance: number): void {
    if (!(floor > 0 && floor < 1)) throw new RangeError(`A floor of ${floor} is not strictly between 0 and 1`);
    const spread = allowance * n * floor;
    for (const drop of this.drops) {
      const odds = (drop.share * (1 - floor)) / (1 - drop.share * floor);
      // The more the rate may vary, the less one day's shortfall counts.
      const tilt = (odds * (1 + spread)) / (1 + odds * spread);
      const lost = floor * (1 - tilt);
      const u = (n * lost) / (1 - lost);
      const logVariation = allowance === 0 ? 0 : u - Math.log1p(allowance * u) / allowance;
      const logFactor = k * Math.log(tilt) - n * Math.log1p(-lost) - logVariation;
      if (drop.logBest <= 0) drop.start = day;
      drop.logSum = Math.log1p(Math.exp(drop.logSum)) + logFactor;
      drop.logBest = Math.max(drop.logBest, 0) + logFactor;
    }
  }
}
