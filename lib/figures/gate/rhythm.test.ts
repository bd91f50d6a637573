import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { seededRandom } from "@/lib/stats/random";
import { rhythmName, rhythmOf } from "./rhythm";

const HOUR_MS = 3_600_000;
const start = DateTime.fromISO("2026-03-02T08:00", { zone: "Europe/Berlin" });
const runs = (count, offset) => Array.from({ length: count }, (_, index) => start.plus(offset(index)).toMillis());
const onDays = (...days) => runs(days.length, (index) => ({ days: days[index] }));
const random = seededRandom("jitter");

test.each([
  ["four punctual weeks", onDays(0, 7, 14, 21), "every 7 days"],
  ["weeks across a change of the clocks", onDays(14, 21, 28, 35, 42), "every 7 days"],
  ["weeks with some missed", onDays(0, 7, 14, 28, 35, 56, 63), "every 7 days"],
  ["weeks with a stray one between", onDays(0, 7, 14, 16.3, 21, 28, 35, 42, 49), "every 7 days"],
  ["weeks on a laptop that wakes late", runs(12, (weeks) => ({ weeks, hours: random() * 10 })), "every 7 days"],
  ["two mails each run", runs(10, (index) => ({ weeks: index >> 1, seconds: index % 2 })), "every 7 days"],
  ["weekdays", onDays(0, 1, 2, 3, 4, 7, 8), "every day"],
  ["Mondays and Thursdays", onDays(0, 3, 7, 10, 14), "every 3 days"],
  ["months", runs(5, (months) => ({ months: months + 1 })), "every 30 days"],
  ["hours", runs(6, (hours) => ({ hours })), "every hour"],
  ["a loop", runs(30, (index) => ({ seconds: 20 * index })), "every minute"],
  ["three punctual weeks", onDays(0, 7, 14), null],
  ["one burst", runs(50, (seconds) => ({ seconds })), null],
  ["one mail", onDays(0), null],
])("%s", (_name, instants, expected) => {
  const period = rhythmOf(instants.toReversed());
  expect(period && rhythmName(period)).toBe(expected);
});

test("under one in 2,000 threads at random working hours has a rhythm", () => {
  const random = seededRandom("threads");
  const threads = Array.from({ length: 20_000 }, (_, index) => {
    const days = [5, 30, 365][index % 3];
    const instant = () => Math.floor(random() * days) * DAY_MS + (9 + random() * 8) * HOUR_MS;
    return Array.from({ length: 4 + (index % 17) }, instant);
  });
  expect(threads.filter((thread) => rhythmOf(thread) !== null).length).toBeLessThan(10);
});
