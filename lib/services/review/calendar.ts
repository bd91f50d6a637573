import type { Db } from "@/db/connection";
import { addDays, type Day, earliest, startOfDay } from "@/lib/base/days";
import { type Window, weekOf, windowOfWeek } from "@/lib/base/window";
import { changedAfter, hasData, signedWeeks } from "@/lib/store/queries/weeks";

/** A day that is not over, or lies before the first data, is not a gap. */
export type DayState = "data" | "none" | "outside";

export interface WeekState {
  week: string;
  /** `changed` is signed, but events of that week were stored or retracted afterwards. */
  state: "signed" | "changed" | "unsigned" | "in_progress" | "no_data";
}

const WEEKS_SHOWN = 12;
const WEEKS_AHEAD = 2;

export function addWeeks(week: string, count: number): string {
  return weekOf(addDays(windowOfWeek(week).from, 7 * count));
}

/** Which days of a week have data. `watched` runs from the first data to today. */
export function daysOfWeek(db: Db, window: Window, watched: Window, zone: string): { day: Day; state: DayState }[] {
  return [0, 1, 2, 3, 4, 5, 6].map((offset) => {
    const day = addDays(window.from, offset);
    if (hasData(db, { from: day, to: day }, zone)) return { day, state: "data" };
    return { day, state: day < watched.from || day >= watched.to ? "outside" : "none" };
  });
}

/** The run of weeks around the one on show, oldest first, and which of them were signed. */
export function weeksAround(db: Db, week: string, watched: Window, zone: string): WeekState[] {
  const current = weekOf(watched.to);
  const last = earliest(addWeeks(week, WEEKS_AHEAD), current);
  const weeks = Array.from({ length: WEEKS_SHOWN }, (_, index) => addWeeks(last, index + 1 - WEEKS_SHOWN)).filter(
    (each) => each >= weekOf(watched.from),
  );
  const signed = signedWeeks(db, startOfDay(windowOfWeek(weeks[0] ?? week).from, zone));
  return weeks.map((each) => {
    const signOff = signed.get(each);
    if (signOff)
      return { week: each, state: changedAfter(db, signOff, windowOfWeek(each), zone) ? "changed" : "signed" };
    if (!hasData(db, windowOfWeek(each), zone)) return { week: each, state: "no_data" };
    return { week: each, state: each === current ? "in_progress" : "unsigned" };
  });
}
