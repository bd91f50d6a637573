import { DateTime } from "luxon";
import { type Day, daysBetween } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import type { Bucket } from "@/lib/figures/pairs/series";

const MOST_TICKS = 12;

/** Finest first. `days` is roughly how far apart the ticks fall. */
const TIME_STEPS: { unit: "day" | "week" | "month" | "quarter" | "year"; days: number; format: string }[] = [
  { unit: "day", days: 1, format: "d LLL" },
  { unit: "week", days: 7, format: "d LLL" },
  { unit: "month", days: 30, format: "LLL yyyy" },
  { unit: "quarter", days: 91, format: "LLL yyyy" },
];
const YEARS = { unit: "year", format: "yyyy" } as const;

/** Ticks on calendar boundaries inside a span. */
export function timeTicks({ from, to }: Window): { day: Day; label: string }[] {
  const length = daysBetween(from, to) + 1;
  const { unit, format } = TIME_STEPS.find(({ days }) => length / days <= MOST_TICKS) ?? YEARS;
  const dateOf = (day: Day) => DateTime.fromISO(day, { zone: "UTC", locale: "en-US" });
  const ticks = [];
  for (let at = dateOf(from).startOf(unit); at <= dateOf(to); at = at.plus({ [unit]: 1 })) {
    if (at >= dateOf(from)) ticks.push({ day: at.toFormat("yyyy-MM-dd"), label: at.toFormat(format) });
  }
  return ticks;
}

const RATE_STEPS = [0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2];
const MOST_RATE_STEPS = 5;

/** Round ticks from 0 that hold every rate and floor. The band of a thin bucket may run off the top. */
export function rateTicks(buckets: readonly Bucket[]): number[] {
  const highs = buckets.flatMap(({ disagreement }) => disagreement?.high ?? []).sort((a, b) => a - b);
  const marks = buckets.flatMap(({ disagreement, floor }) => [disagreement?.rate ?? 0, floor ?? 0]);
  const usualHigh = highs[Math.floor((highs.length - 1) * 0.8)] ?? 0.1;
  const top = Math.min(1, Math.max(usualHigh, ...marks.map((mark) => mark * 1.1)));
  const step = RATE_STEPS.find((size) => top / size <= MOST_RATE_STEPS) ?? 0.2;
  return Array.from({ length: Math.ceil(top / step) + 1 }, (_, index) => Number((index * step).toPrecision(6)));
}
