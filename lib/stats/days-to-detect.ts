import { ChangeDetector } from "./change-detector";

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
