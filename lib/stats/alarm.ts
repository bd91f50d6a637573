import { ChangeDetector } from "./change-detector";
import { isUnder } from "./is-under";

/** One day's decided verdicts `n` and disagreements `k`, and the floor claimed for that day. */
export interface AlarmDay {
  day: string;
  n: number;
  k: number;
  floor: number;
}

export interface AlarmState {
  open: boolean;
  since: string | null;
  spans: { opened: string; cleared: string | null }[];
}

/** Disagreements beyond the floor's share that clear an alarm, where the floor is low. */
const SURPLUS_TO_CLEAR = 8;

/**
 * Replays daily counts, oldest first, from the start of history. The alarm opens when the change detector trips. It
 * clears when the checker has run up a surplus of disagreements over its floor (a CUSUM), so that one rejection does
 * not end a breach. A lowered floor withdraws the claim that the evidence was about, so everything starts afresh.
 */
export function runAlarm(days: AlarmDay[], options: { falseAlarmsPerYear?: number } = {}): AlarmState {
  const detector = new ChangeDetector(options.falseAlarmsPerYear);
  const spans: AlarmState["spans"] = [];
  let since: string | null = null;
  let surplus = 0;
  let previousFloor = 0;

  const restart = (day: string) => {
    if (since !== null) spans.push({ opened: since, cleared: day });
    since = null;
    surplus = 0;
    detector.reset();
  };

  for (const { day, n, k, floor } of days) {
    if (isUnder(floor, previousFloor)) restart(day);
    previousFloor = floor;
    if (n === 0) continue;
    if (since === null) {
      detector.observe(k, n, floor);
      if (detector.tripped) since = day;
    } else {
      surplus = Math.max(0, surplus + k - n * floor);
      if (surplus >= SURPLUS_TO_CLEAR * Math.sqrt(1 - floor)) restart(day);
    }
  }

  if (since !== null) spans.push({ opened: since, cleared: null });
  return { open: since !== null, since, spans };
}

const MOST_DAYS = 3650;

/**
 * How many days a checker could approve everything before the alarm opens, starting with no evidence against it.
 * Verdicts are spread evenly, so half a verdict a day is one every second day. Null means more than ten years.
 */
export function daysToDetect(pair: { floor: number; perDay: number; falseAlarmsPerYear?: number }): number | null {
  const detector = new ChangeDetector(pair.falseAlarmsPerYear);
  for (let day = 1; day <= MOST_DAYS; day++) {
    const verdicts = Math.floor(day * pair.perDay) - Math.floor((day - 1) * pair.perDay);
    if (verdicts === 0) continue;
    detector.observe(0, verdicts, pair.floor);
    if (detector.tripped) return day;
  }
  return null;
}
