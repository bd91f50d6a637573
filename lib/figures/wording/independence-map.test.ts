import { expect, test } from "vitest";
import { AXES } from "@/lib/model/config/axes";
import { axisText, markOf } from "./independence";
import { axisTotals, commonestWeakness, weakestFirst } from "./independence-map";

const RESULTS = {
  "0": { level: 0, basis: "declared", remedy: "Mend it." },
  "1": { level: 1, basis: "declared", remedy: "Improve it." },
  "<": { level: null, at_most: 1, remedy: "State it." },
  "?": { level: null, remedy: "State it." },
  d: { level: 2, basis: "declared" },
  n: { level: 2, basis: "names" },
  s: { level: 2, basis: "seen" },
};
const resultOf = (sign) => ({ at_most: null, basis: null, remedy: null, ...RESULTS[sign] });

/** Each pair is written as one sign for each axis. */
const pairsOf = (...rows) =>
  rows.map((row) => ({
    row,
    independence: { axes: Object.fromEntries(AXES.map((axis, n) => [axis, resultOf(row[n])])) },
  }));

test.each([
  ["0", "shared", "shared (declared)"],
  ["<", "partial", "partial at best (seen)"],
  ["?", "unknown", "unknown"],
  ["n", "declared", "separate (by names alone)"],
  ["s", "separate", "separate (seen)"],
])("%s is marked %s", (sign, mark, text) => {
  expect([markOf(resultOf(sign)), axisText(resultOf(sign))]).toEqual([mark, text]);
});

test("an axis's total counts each pair once, and unknown apart from separate", () => {
  const [model] = axisTotals(pairsOf(...[..."01<?dns"].map((sign) => sign.repeat(6))));
  expect(model).toEqual({ axis: "model", shared: 1, partial: 2, unknown: 1, declared: 2, separate: 1 });
});

test.each([
  [["0d1ddd", "sd1ddd", "sd0ddd"], "The commonest weakness is evidence: 3 of 3 pairs fall short", "Improve it."],
  [
    ["1dd0d?", "1dd0dd"],
    "The commonest weakness is control: 2 of 2 pairs fall short",
    "Mend it. The same number fall short on model. 1 of the 12 levels is unknown, and unknown is no pass.",
  ],
  [["s<dddd"], "This pair's weakest axis is context", ""],
  [["0ddddd", "s1dddd"], "No two pairs share a known weakness", ""],
  [["s?????", "??????"], "No weakness is known", "11 of the 12 levels are unknown, and unknown is no pass."],
  [["sdddnd"], "No weakness is known", "But no log bears out 5 of the 6 levels."],
])("%j: %s", (rows, title, detail) => {
  expect(commonestWeakness(pairsOf(...rows))).toMatchObject({ title, detail });
});

test("the map puts the weakest first, and an unknown level before a separate one", () => {
  const pairs = pairsOf("ssssss", "dddddd", "d?dddd", "1ddddd", "ddddd0", "dd00dd");
  const order = (axis?) => weakestFirst(pairs, axis).map(({ row }) => row);
  expect(order()).toEqual(["dd00dd", "ddddd0", "1ddddd", "d?dddd", "dddddd", "ssssss"]);
  expect(order("model").slice(0, 2)).toEqual(["1ddddd", "dd00dd"]);
});
