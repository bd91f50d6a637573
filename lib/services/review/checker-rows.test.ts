import { describe, expect, test } from "vitest";
import { addDays } from "@/lib/base/days";
import { labelEvent } from "@/lib/model/events/verdicts";
import { append } from "@/lib/store/ledger/append";
import { tempStore } from "@/test/support/store";
import { approvingAll, CLAIMS, verdicts } from "@/test/support/verdicts";
import { buildReview } from "./review";

const SUNDAY = "2026-06-14";
const NOW = Date.parse("2026-06-14T18:00:00Z");

function groupsOf(events, { config = CLAIMS, week = undefined, listsMore = false } = {}) {
  const store = tempStore(config);
  append(store.db, events.flat(2));
  return buildReview(store.db, store.config(), week, NOW, listsMore).checkers;
}
const rowsOf = (events, options?) => groupsOf(events, options).flatMap(({ rows }) => rows);
/** A batch a day, from `first` days ago to `last` days ago. */
const daily = (first, last, batch) =>
  Array.from({ length: first - last + 1 }, (_, n) => verdicts({ day: addDays(SUNDAY, n - first), ...batch }));
const HEALTHY = { approve: 18, reject: 2 };

test("a checker has the state and figures of its worst makers, which its healthy ones do not dilute", () => {
  const stamped = approvingAll(SUNDAY, { maker: "a" }).map(verdicts);
  expect(rowsOf([stamped, daily(5, 0, { maker: "b", approve: 50, reject: 50 })])).toMatchObject([
    {
      checker: "judge",
      state: "breach",
      makers: ["a"],
      allMakers: 2,
      since: "2026-06-09",
      disagreement: 0,
      floor: 0.04,
    },
  ]);
});

test("a breach that only its makers together show is its row's state", () => {
  const thin = Array.from({ length: 30 }, (_, n) => daily(5, 0, { maker: `m${n}`, approve: 4 })).flat();
  expect(groupsOf([thin])).toMatchObject([{ outlook: "failing", rows: [{ state: "breach", since: "2026-06-09" }] }]);
});

test("a checker that clears its floor and was never measured is unproven", () => {
  expect(groupsOf([daily(5, 0, HEALTHY)])).toMatchObject([
    { outlook: "unproven", rows: [{ state: "untested", since: null, measured: undefined, claimedCatch: 0.8 }] },
  ]);
});

test("of 500 checkers, a screenful is drawn and every one is counted", () => {
  const many = Array.from({ length: 500 }, (_, n) =>
    verdicts({ day: SUNDAY, checker: `c${n}`, ...(n < 300 ? { error: 6 } : { approve: 1 }) }),
  );
  const shape = (options?) =>
    groupsOf([many], options).map(({ outlook, total, rows }) => [outlook, total, rows.length]);
  expect(shape()).toEqual([
    ["failing", 300, 12],
    ["unproven", 200, 3],
  ]);
  expect(shape({ listsMore: true })).toEqual([
    ["failing", 300, 100],
    ["unproven", 200, 100],
  ]);
});

test("the line shows a gap as a gap, and reaches back before a fall that is old", () => {
  const [{ trend }] = rowsOf([daily(330, 251, HEALTHY), daily(250, 40, { approve: 20 })]);
  expect(trend.from).toBe(addDays(SUNDAY, -330));
  expect([trend.steps[0], trend.steps[13], trend.steps.at(-1)]).toMatchObject([
    { rate: 0.1 },
    { rate: 0, floor: expect.closeTo(0.04) },
    { rate: null },
  ]);
});

describe("a failing checker is dated from", () => {
  const shared = { ...HEALTHY, maker_context: "one", checker_context: "one" };
  test.each([
    [
      "the change of model before its fall",
      [daily(60, 13, { ...HEALTHY, checker_model: "a" }), daily(12, 0, { approve: 60, checker_model: "b" })],
      12,
    ],
    ["the start of a dip", [daily(30, 6, { approve: 19, reject: 1 }), daily(5, 0, { approve: 18 })], 5],
    ["its first day of errors", [daily(30, 4, HEALTHY), daily(3, 0, { error: 20 })], 3],
    ["its first day without an approval", [daily(30, 5, HEALTHY), daily(4, 0, { reject: 20 })], 4],
    ["its last verdict", [daily(40, 10, HEALTHY), daily(5, 0, { ...HEALTHY, checker: "other" })], 10],
    ...[3, 13, 14, 47, 99].map((ago) => [
      `its first verdict in its maker's context, ${ago} days ago`,
      [daily(100, ago + 1, HEALTHY), daily(ago, 0, shared)],
      ago,
    ]),
    ["its first day, if it was never independent", [daily(100, 0, shared)], 100],
  ])("%s", (_, events, ago) => {
    expect(rowsOf(events)[0].since).toBe(addDays(SUNDAY, -ago));
  });
});

test("a low catch rate that no alarm has dated gets no day", () => {
  const faults = Array.from({ length: 40 }, (_, n) => [
    ...verdicts({ day: SUNDAY, proposal: `p${n}`, [n < 15 ? "reject" : "approve"]: 1 }),
    labelEvent.create(NOW - 1, { proposal: `p${n}`, truth: "bad" }),
  ]);
  expect(rowsOf([faults])).toMatchObject([{ state: "overclaimed", since: null }]);
});

test("an axis that it shares with one maker shows, though another maker gives its state", () => {
  const own = daily(5, 0, { ...HEALTHY, maker: "b", maker_model: "gpt-5", checker_model: "gpt-5" });
  const [{ state, axes }] = rowsOf([approvingAll(SUNDAY, { maker: "a" }).map(verdicts), own]);
  expect([state, axes.map(({ model }) => model.level)]).toEqual(["breach", [null, 0]]);
});

test("a row links to the day on which the pair had its state", () => {
  const stopped = [daily(40, 14, HEALTHY)];
  expect(rowsOf(stopped)).toMatchObject([{ state: "silent", href: "/pair?maker=drafter&checker=judge" }]);
  expect(rowsOf(stopped, { week: "2026-W21" })).toMatchObject([
    { state: "untested", href: "/pair?maker=drafter&checker=judge&to=2026-05-24" },
  ]);
});

test("a listed checker that has yet to give a verdict is unproven", () => {
  const config = `${CLAIMS}pairs: [{ maker: drafter, checker: candidate }]`;
  expect(groupsOf([daily(5, 0, HEALTHY)], { config })).toMatchObject([{ outlook: "unproven", total: 2 }]);
});

test("a pair that has not begun does not hide the same checker's dip", () => {
  const config = `${CLAIMS}pairs: [{ maker: planned, checker: judge }]`;
  const dip = [verdicts({ day: SUNDAY, approve: 100 })];
  expect(groupsOf([dip], { config })).toMatchObject([{ outlook: "failing", rows: [{ state: "below" }] }]);
});
