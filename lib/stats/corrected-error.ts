import { discriminates, MIN_OF_EACH_KIND } from "./diagnosis";
import { type Count, type Rate, rate, smoothed, Z } from "./rate";

/** Disagreements among live verdicts, known-bad canaries and known-good decoys. */
interface Disagreements {
  live: Count;
  bad: Count;
  good: Count;
}

export interface CorrectedError {
  estimate: Rate | null;
  why_not: string | null;
}

const UNLIKE_LIVE_TRAFFIC =
  "The checker treats the canaries too differently from live proposals to estimate the maker's error rate. " +
  "Use canaries that look more like the maker's real work.";

/**
 * The maker's error rate, corrected for a fallible checker (Rogan-Gladen). A checker that catches a share `c` of bad
 * work and rejects a share `g` of good work disagrees on `d = e c + (1 - e) g` of it, so `e = (d - g) / (c - g)`.
 * That holds only as far as the canaries resemble live traffic.
 */
export function correctedError(counts: Disagreements): CorrectedError {
  const { live, bad, good } = counts;
  const [d, c, g] = [rate(live.k, live.n), rate(bad.k, bad.n), rate(good.k, good.n)];
  if (!c || !g || Math.min(bad.n, good.n) < MIN_OF_EACH_KIND) {
    return withheld(
      `An estimate needs ${MIN_OF_EACH_KIND} known-bad and ${MIN_OF_EACH_KIND} known-good canaries; ` +
        `this checker has answered ${bad.n} and ${good.n}.`,
    );
  }
  if (!d) return withheld("There are no decided live verdicts to correct.");
  if (!discriminates(c.rate, g.rate)) {
    return withheld(
      "The checker does not reject known-bad canaries clearly more often than known-good ones, " +
        "so its verdicts say nothing about the maker's error rate.",
    );
  }
  const { low, high } = langReiczigel(counts);
  if (d.high < g.low || !(low < high)) return withheld(UNLIKE_LIVE_TRAFFIC);
  const point = cut((d.rate - g.rate) / (c.rate - g.rate));
  return { estimate: { rate: point, low: Math.min(low, point), high: Math.max(high, point) }, why_not: null };
}

/** Bad proposals that the checker is expected to have approved. */
export function expectedEscapes(decided: number, error: number, catchRate: number): number {
  return decided * error * (1 - catchRate);
}

/**
 * Lang and Reiczigel's interval carries the sampling error of all three rates. Pseudo-counts keep each variance above
 * zero, and the shift corrects the skew of a ratio.
 */
function langReiczigel({ live, bad, good }: Disagreements): { low: number; high: number } {
  const d = smoothed(live, Z ** 2 / 2);
  const c = smoothed(bad, 1);
  const g = smoothed(good, 1);
  const gap = c.share - g.share;
  const p = (d.share - g.share) / gap;
  const centre = p + 2 * Z ** 2 * (p * c.variance - (1 - p) * g.variance);
  const margin = (Z * Math.sqrt(d.variance + p ** 2 * c.variance + (1 - p) ** 2 * g.variance)) / gap;
  return { low: cut(centre - margin), high: cut(centre + margin) };
}

function withheld(why_not: string): CorrectedError {
  return { estimate: null, why_not };
}

function cut(share: number): number {
  return Math.min(1, Math.max(0, share));
}
