import fc from "fast-check";
import { expect, test } from "vitest";
import { sumOf } from "@/lib/base/collections";
import { addDays } from "@/lib/base/days";
import { rateTicks, timeTicks } from "@/lib/figures/wording/ticks";
import { disagreementSeries } from "./series";

const from = "2008-10-21";

function seriesOf(length, perDay, every = 1) {
  const days = Array.from({ length: Math.ceil(length / every) }, (_, n) => ({
    day: addDays(from, n * every),
    decided: perDay,
    disagreed: n % 2,
    undecided: 0,
  }));
  const span = { from, to: addDays(from, length - 1) };
  return { days, span, ...disagreementSeries(days, () => 0.04, span) };
}

test.each([
  [1, 1000, "day"],
  [7, 2, "day"],
  [90, 200, "day"],
  [90, 5, "week"],
  [180, 200, "week"],
  [730, 200, "month"],
  [90, 40, "week"],
  [18 * 365, 1, "quarter"],
])("%i days at %i verdicts a day are drawn by %s", (length, perDay, unit) => {
  expect(seriesOf(length, perDay).unit).toBe(unit);
});

test("buckets tile the span and lose no verdict, and the axes hold them", () => {
  const sizes = [fc.integer({ min: 1, max: 7000 }), fc.integer({ min: 1, max: 500 }), fc.integer({ min: 1, max: 60 })];
  fc.assert(
    fc.property(...sizes, (length, perDay, every) => {
      const { days, span, buckets } = seriesOf(length, perDay, every);
      expect(buckets.map((bucket) => bucket.from)).toEqual([
        from,
        ...buckets.slice(0, -1).map(({ to }) => addDays(to, 1)),
      ]);
      expect(buckets.at(-1).to).toBe(span.to);
      expect(buckets.length).toBeLessThanOrEqual(102);
      expect(sumOf(buckets, ({ decided }) => decided)).toBe(sumOf(days, ({ decided }) => decided));
      const highest = Math.max(0.04, ...buckets.map(({ disagreement }) => disagreement?.rate ?? 0));
      expect(rateTicks(buckets).at(-1)).toBeGreaterThanOrEqual(highest);
      expect(rateTicks(buckets).at(-1)).toBeLessThanOrEqual(1);
      expect(timeTicks(span).length).toBeGreaterThan(0);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a bucket with no verdicts has no rate, rather than a rate of 0", () => {
  expect(seriesOf(3, 100, 2).buckets.map(({ disagreement }) => disagreement?.rate)).toEqual([0, undefined, 0.01]);
});
