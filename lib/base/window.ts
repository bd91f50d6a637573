import { DateTime } from "luxon";
import { z } from "zod";
import { addDays, calendarDay, type Day, startOfDay } from "./days";
import { UserError } from "./errors";

/** A run of whole days, both ends included. */
export interface Window {
  from: Day;
  to: Day;
}

/** How a window is asked for, in a URL or on the command line. */
export const windowQuery = z.object({
  week: z.string().optional().describe("An ISO week, such as 2026-W40"),
  from: calendarDay.optional().describe("The first day"),
  to: calendarDay.optional().describe("The last day, included"),
});
export type WindowQuery = z.infer<typeof windowQuery>;

/** The ends that the user fixed. An end left open means all history on that side. */
export function requestedWindow({ week, from, to }: WindowQuery): Partial<Window> {
  if (week !== undefined && (from || to)) throw new UserError("Give a week, or from and to, but not both.");
  if (week !== undefined) return windowOfWeek(week);
  if (from && to && from > to) throw new UserError(`The window ends (${to}) before it starts (${from}).`);
  return { from, to };
}

export function windowOfWeek(week: string): Window {
  const monday = /^\d{4}-W\d{2}$/i.test(week) && DateTime.fromISO(week.toUpperCase(), { zone: "UTC" }).toISODate();
  if (!monday) throw new UserError(`"${week}" is not an ISO week. Write one as 2026-W40.`);
  return { from: monday, to: addDays(monday, 6) };
}

export function weekOf(day: Day): string {
  return DateTime.fromISO(day, { zone: "UTC" }).toFormat("kkkk-'W'WW");
}

/** The `count` days that end with `to`. */
export function lastDays(count: number, to: Day): Window {
  return { from: addDays(to, 1 - count), to };
}

export function contains(window: Window, day: Day): boolean {
  return day >= window.from && day <= window.to;
}

/** The window in epoch milliseconds: `start` is inside it and `end` is not. */
export function instantsOf(window: Window, zone: string): { start: number; end: number } {
  return { start: startOfDay(window.from, zone), end: startOfDay(addDays(window.to, 1), zone) };
}
