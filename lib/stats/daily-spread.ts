import type { Count } from "./rate";

/** Each day weighs this much of the day after it, so the estimate rests on about the last 60 active days. */
const MEMORY = 59 / 60;

/**
 * Learns how much a rate varies from day to day, beyond the chance of its counts. It looks only at the differences between
 * neighbouring days, so that a lasting fall does not teach it that falls are usual.
 */
export class DailySpread {
  private excess = 0;
  private weight = 0;
  private readonly recent = { k: 0, n: 0 };
  private previous?: Count;

  /** Twice the squared relative spread seen so far, starting from a cautious 1. */
  get allowance(): number {
    return Math.min(4, Math.max(1 / 16, (2 * this.excess + 4) / (this.weight + 4)));
  }

  /** A day with an open alarm is not `usual`: it moves the mean, and teaches nothing about the spread. */
  observe(today: Count, floor: number, isUsual: boolean): void {
    const { recent, previous } = this;
    recent.k = MEMORY * recent.k + today.k;
    recent.n = MEMORY * recent.n + today.n;
    const mean = Math.max(recent.k / recent.n, floor);
    if (isUsual && mean > 0 && previous) {
      const noise = (((1 - mean) / mean) * (1 / today.n + 1 / previous.n)) / 2;
      const weight = 1 / (1 + 4 * noise) ** 2;
      const difference = today.k / today.n - previous.k / previous.n;
      this.excess = MEMORY * this.excess + weight * (difference ** 2 / (2 * mean ** 2) - noise);
      this.weight = MEMORY * this.weight + weight;
    }
    this.previous = today;
  }
}
