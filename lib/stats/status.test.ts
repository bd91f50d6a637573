import { expect, it } from "vitest";
import vectors from "@/test/vectors/intervals.json";
import { binomialLowerTail } from "./binomial";
import { disagreementDropped, volumeDropped } from "./drops";
import { rate } from "./rate";
import { impliedCeiling, statusOf, verdictsNeeded } from "./status";

it.each(vectors)("gives the exact interval and p-value for $k of $n", ({ k, n, low, high, floor, p_value }) => {
  expect(rate(k, n)).toEqual({ rate: k / n, low: expect.closeTo(low, 10), high: expect.closeTo(high, 10) });
  expect(binomialLowerTail(k, n, floor)).toBeCloseTo(p_value, 10);
});

it.each([
  [null, 100, 0, false, "unclaimed"],
  [0.04, 0, 0, true, "breach"],
  [0.04, 0, 0, false, "silent"],
  [0.04, 74, 0, false, "insufficient"],
  [0.04, 10, 1, false, "insufficient"],
  [0.04, 10, 5, false, "ok"],
  [0.04, 75, 0, false, "below"],
  [0.05 * 0.8, 100, 4, false, "ok"],
])("floor %s, %d decided, %d disagreed, alarm %s is %s", (floor, decided, disagreed, alarmOpen, status) => {
  expect(statusOf({ floor, decided, disagreed, alarmOpen })).toBe(status);
});

it("counts the verdicts still needed", () => {
  expect([verdictsNeeded(0.04, 70), verdictsNeeded(0.07, 0), verdictsNeeded(0.04, 900)]).toEqual([5, 43, 0]);
});

it("caps the catch rate by the top of the interval", () => {
  expect(impliedCeiling(rate(1, 412), 0.05)).toBeCloseTo(0.269, 3);
  expect(impliedCeiling(rate(5, 10), 0.05)).toBe(1);
});

it("sees a drop only where the counts show one", () => {
  const earlier = { k: 400, n: 4000 };
  const recent = [500, 20, 0].map((n) => disagreementDropped({ k: 0, n }, earlier));
  expect(recent).toEqual([true, false, false]);
  expect(volumeDropped(4, [50, 50, 0])).toBe(true);
  expect([volumeDropped(5, [50]), volumeDropped(0, [10, 10, 9000]), volumeDropped(0, [])]).toEqual([
    false,
    false,
    false,
  ]);
});
