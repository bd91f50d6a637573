import { DateTime } from "luxon";
import { z } from "zod";
import { memoized } from "./collections";

/** A calendar day as 2026-07-01. Days sort as text. */
export type Day = string;

export const DAY_MS = 86_400_000;

/** Every zone in use is offset by whole quarter hours, so all instants in one share a day. */
const QUARTER_HOUR_MS = 900_000;
const knownDays = new Map<string, Map<number, Day>>();

/** The day that an instant falls on in a zone. Remembered, since a zone conversion costs more than storing a row. */
export function dayOf(at: number, zone: string): Day {
  let days = knownDays.get(zone);
  if (!days) {
    days = new Map();
    knownDays.set(zone, days);
  }
  const quarter = Math.floor(at / QUARTER_HOUR_MS);
  let day = days.get(quarter);
  if (day === undefined) {
    day = DateTime.fromMillis(at, { zone }).toISODate() as Day;
    days.set(quarter, day);
  }
  return day;
}

/** The first instant of a day in a zone, in epoch milliseconds. */
export const startOfDay = memoized((day: Day, zone: string) => DateTime.fromISO(day, { zone }).toMillis());

export function addDays(day: Day, count: number): Day {
  return new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);
}

export function daysBetween(earlier: Day, later: Day): number {
  return (Date.parse(later) - Date.parse(earlier)) / DAY_MS;
}

export function earliest(first: Day, ...others: (Day | undefined)[]): Day {
  return others.reduce<Day>((best, day) => (day && day.localeCompare(best) < 0 ? day : best), first);
}

export function latest(first: Day, ...others: (Day | undefined)[]): Day {
  return others.reduce<Day>((best, day) => (day && day.localeCompare(best) > 0 ? day : best), first);
}

export const calendarDay = z.iso.date("Expected a day written as 2026-07-01");

export const WEEK_MS = 7 * DAY_MS;
