const DEFAULT_FALSE_ALARMS_PER_YEAR = 0.05;

/**
 * How far the rate may have fallen, as a share of the floor, and the most that one day can multiply that evidence by.
 * The caps make a mild dip last five active days before it counts, however many verdicts a day holds.
 */
const DROPS = [
  { share: 0.05, cap: Infinity },
  { share: 0.25, cap: Infinity },
  { share: 0.5, cap: 10 },
  { share: 0.75, cap: 10 },
  { share: 0.9, cap: 10 },
];

/**
 * A Shiryaev-Roberts detector of a rate that has fallen under its floor.
 *
 * For each size of drop it sums, over every day on which the drop could have begun, how much likelier the counts since
 * then are under the drop than at the floor. While the rate is at or above the floor, a day's likelihood ratio has mean
 * at most 1, so the evidence grows by at most 1 a day on average. The chance that it reaches `365 / a` within 365
 * days is then at most `a`, however often anyone looks.
 */
export class ChangeDetector {
  private readonly threshold: number;
  private readonly drops = DROPS.map(({ share, cap }) => ({
    cap,
    share,
    logShare: Math.log(share),
    sum: 0,
    logPass: 0,
  }));
  private floor = Number.NaN;

  constructor(falseAlarmsPerYear = DEFAULT_FALSE_ALARMS_PER_YEAR) {
    this.threshold = 365 / falseAlarmsPerYear;
  }

  get evidence(): number {
    return this.drops.reduce((total, drop) => total + drop.sum, 0) / this.drops.length;
  }

  get tripped(): boolean {
    return this.evidence >= this.threshold;
  }

  /** Adds one day on which `k` of `n` verdicts were disagreements. */
  observe(k: number, n: number, floor: number): void {
    if (floor !== this.floor) this.setFloor(floor);
    for (const drop of this.drops) {
      // In logs, because on a busy day one power is 0 and the other infinite. An infinite ratio simply trips.
      const ratio = Math.exp(k * drop.logShare + (n - k) * drop.logPass);
      drop.sum = (drop.sum + 1) * Math.min(drop.cap, ratio);
    }
  }

  reset(): void {
    for (const drop of this.drops) drop.sum = 0;
  }

  private setFloor(floor: number): void {
    if (!(floor > 0 && floor < 1)) throw new RangeError(`A floor of ${floor} is not strictly between 0 and 1`);
    this.floor = floor;
    for (const drop of this.drops) drop.logPass = Math.log1p(-drop.share * floor) - Math.log1p(-floor);
  }
}
