import { ChangeDetector } from "./change-detector";
import { DailySpread } from "./daily-spread";
import { isUnder } from "./is-under";
import type { Count } from "./rate";

/** One day's decided verdicts `n` and disagreements `k`. */
export interface DailyCount extends Count {
  day: string;
}

/** With the floor claimed for that day, or 0 where none was. */
export interface AlarmDay extends DailyCount {
  floor: number;
}

export interface AlarmState {
  open: boolean;
  /** The day on which it opened, and the likeliest first day of the fall. */
  since: string | null;
  began: string | null;
  spans: { began: string; opened: string; cleared: string | null; accepted?: boolean }[];
}

export interface AlarmOptions {
  falseAlarmsPerYear?: number;
  /** For counts that are independent draws, as canaries are, and so need no allowance for a varying rate. */
  independent?: boolean;
}

/**
 * Opens when the change detector trips. It clears when the checker has run up a surplus of disagreements over its floor
 * (a CUSUM) that one good day of a varying rate would not give.
 */
export class Alarm {
  detector = new ChangeDetector<string>();
  private readonly spread = new DailySpread();
  private readonly spans: AlarmState["spans"] = [];
  private surplus = 0;

  constructor(private readonly options: AlarmOptions = {}) {}

  get isOpen(): boolean {
    return this.spans.at(-1)?.cleared === null;
  }

  get allowance(): number {
    return this.options.independent ? 0 : this.spread.allowance;
  }

  get state(): AlarmState {
    const open = this.isOpen ? this.spans.at(-1) : undefined;
    return { open: this.isOpen, since: open?.opened ?? null, began: open?.began ?? null, spans: this.spans };
  }

  /** With a floor of 0 it only learns the spread. */
  observe(counts: DailyCount, floor: number): void {
    const { day, n, k } = counts;
    if (n === 0) return;
    const { allowance } = this;
    if (this.isOpen) {
      this.surplus = Math.max(0, this.surplus + k - n * floor);
      if (this.surplus >= 8 * Math.sqrt(1 - floor) + 5 * Math.sqrt(allowance) * n * floor) this.restart(day);
    } else if (floor > 0) {
      this.detector.observe(day, counts, floor, allowance);
      if (this.detector.logEvidence >= Math.log(365 / (this.options.falseAlarmsPerYear ?? 0.05))) {
        this.spans.push({ began: this.detector.began ?? day, opened: day, cleared: null });
      }
    }
    this.spread.observe(counts, floor, !this.isOpen);
  }

  /** Clears it if it is open, and forgets the evidence so far. */
  restart(day: string): void {
    const open = this.isOpen ? this.spans.at(-1) : undefined;
    if (open) open.cleared = day;
    this.surplus = 0;
    this.detector = new ChangeDetector();
  }
}

/** Replays daily counts, oldest first. A lowered floor withdraws the claim that the evidence was about, so it starts afresh. */
export function runAlarm(days: readonly AlarmDay[], options: AlarmOptions = {}): AlarmState {
  const alarm = new Alarm(options);
  let previousFloor = 0;
  for (const counts of days) {
    if (isUnder(counts.floor, previousFloor)) alarm.restart(counts.day);
    previousFloor = counts.floor;
    alarm.observe(counts, counts.floor);
  }
  return alarm.state;
}

const MOST_DAYS = 3650;

/**
 * How many days a new checker could approve everything before the alarm opens. Verdicts are spread evenly, so half a verdict
 * a day is one every second day. Null means more than ten years.
 */
export function daysToDetect(pair: { floor: number; perDay: number; falseAlarmsPerYear?: number }): number | null {
  const alarm = new Alarm(pair);
  for (let day = 1; day <= MOST_DAYS; day++) {
    const n = Math.floor(day * pair.perDay) - Math.floor((day - 1) * pair.perDay);
    alarm.observe({ day: String(day), n, k: 0 }, pair.floor);
    if (alarm.isOpen) return day;
  }
  return null;
}
