import { expect, test } from "vitest";
import { rate } from "@/lib/stats/rate";
import { easyLibraryWarning, rejectsGoodWarning } from "./flattered-catch";

test.each([
  [14, 6, "It rejected good work about as often as bad"],
  [7, 3, "It rejected good work about as often as bad"],
  [2, 5, "It rejected good work more often than bad"],
  [14, 5, "It rejected most of the good work too"],
  [14, 1, undefined],
  [0, 0, undefined],
])("%i of 14 caught with %i of 6 known-good canaries rejected warns: %s", (caught, false_rejections, title) => {
  expect(rejectsGoodWarning({ bad: 14, caught, good: 6, false_rejections })?.title).toBe(title);
});

test("the warning asks only for the trials that are lacking", () => {
  const detail = (bad, good) => rejectsGoodWarning({ bad, caught: bad, good, false_rejections: good }).detail;
  expect(detail(14, 6)).toMatch(/: 14 more known-good canaries and 6 more known-bad canaries\.$/);
  expect(detail(30, 19)).toMatch(/: 1 more known-good canary\.$/);
  expect(detail(20, 20)).not.toContain("settle");
});

test.each([
  [[7, 7], [0, 7], true],
  [[6, 7], [2, 7], true],
  [[95, 100], [70, 100], true],
  [[6, 7], [5, 7], false],
  [[0, 7], [7, 7], false],
  [[2, 2], [0, 1], false],
  [[7, 7], [0, 0], false],
])("library items at %j and mutants at %j warn: %s", (library, mutants, warns) => {
  const of = ([caught, bad]) => ({ caught, bad, catch: rate(caught, bad) });
  expect(easyLibraryWarning({ library: of(library), mutants: of(mutants) }) !== undefined).toBe(warns);
});
