import { expect, test } from "vitest";
import { addDays } from "@/lib/base/days";
import { windowOfWeek } from "@/lib/base/window";
import { adviceFor } from "@/lib/figures/wording/advice";
import { textOf } from "@/lib/figures/wording/prose";
import { pairProse } from "@/lib/figures/wording/sentences";
import { recordDecidedCanaries } from "@/lib/services/canaries/record-decided";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { buildReview } from "@/lib/services/review/review";
import { append } from "@/lib/store/ledger/append";
import { PAIR } from "@/test/support/canaries";
import { opened } from "@/test/support/evidence";
import { CLAIMED, storeHistory } from "@/test/support/histories";
import { reportOf, tempStore, writeConfig } from "@/test/support/store";
import { verdicts } from "@/test/support/verdicts";

const LAST_DAY = "2026-06-14";
const NOW = Date.parse(`${LAST_DAY}T18:00:00Z`);

function storeOf(fate, { history = {}, pair = {} } = {}) {
  const store = tempStore();
  writeConfig(store, { pairs: [{ ...PAIR, claims: CLAIMED, ...pair }] }, 0);
  if (fate) storeHistory(store, PAIR, { fate, lastDay: LAST_DAY, soundDays: 30, ...history });
  return store;
}
const pairOf = (store, window = {}, now = NOW) => reportOf(store, window, now).pairs[0];

test("a rubber stamp's figures leave out its sound past, and its escapes come from the claim", () => {
  const store = storeOf("rubber_stamp");
  const pair = pairOf(store);
  expect(pair).toMatchObject({
    canaries: { bad: 80 },
    current: {
      since: "2026-05-25",
      cause: "alarm",
      verdicts: { decided: 1050, disagreed: 0 },
      canaries: { bad: 40, caught: 2 },
    },
    before: { since: null, verdicts: { decided: 1500 }, canaries: { bad: 40, caught: 39 } },
    corrected_error: null,
    escapes_error_rate: "claimed",
    expected_escapes: expect.closeTo(1050 * 0.05 * 0.95),
  });
  for (const { scope, verdicts, canaries } of [pair.current, pair.before]) {
    expect(opened(store, { ...PAIR, ...scope.verdicts, counted: "decided" })).toBe(verdicts.decided);
    expect(opened(store, { ...PAIR, ...scope.canaries, canary: "caught" })).toBe(canaries.caught);
  }
});

test("a new model borrows nothing from the one before", () => {
  const report = reportOf(storeOf("new_model_untested"), {}, NOW);
  expect(report.pairs[0]).toMatchObject({
    current: { cause: "model", canaries: { bad: 0 } },
    corrected_error: null,
    expected_escapes: null,
  });
  expect(textOf(pairProse(report.pairs[0], report))).toContain(
    "Its catch rate has not been measured since the change to gemini-2.5-pro on 25 May 2026. Before that it caught 39 of 40",
  );
});

test("a past window shows the checker as it was then", () => {
  expect(pairOf(storeOf("rubber_stamp"), { to: "2026-05-24" })).toMatchObject({ state: "sound", before: null });
});

test("the model axis follows the model that runs now", () => {
  const store = storeOf();
  const judged = (day, checker_model) => verdicts({ day, approve: 45, reject: 5, maker_model: "gpt-5", checker_model });
  append(
    store.db,
    Array.from({ length: 40 }, (_, n) => judged(addDays(LAST_DAY, -n), n < 20 ? "claude-opus-4" : "gpt-5-mini")).flat(),
  );
  const { state, independence } = pairOf(store);
  expect([state, independence.axes.model.level]).toEqual(["untested", 2]);
});

test.each([
  ["a daily pair after 2 days", {}, 2, "sound"],
  ["a daily pair after 4 days", {}, 4, "silent"],
  ["one that may pause for 10 days, after 9", { silent_after: "10d" }, 9, "sound"],
  ["one that may pause for an hour", { silent_after: "1h" }, 0, "silent"],
])("silence: %s", (_, pair, days, state) => {
  expect(pairOf(storeOf("healthy", { pair }), {}, Date.parse(`${addDays(LAST_DAY, days)}T18:00:00Z`)).state).toBe(
    state,
  );
});

test("a pair that rests at weekends is not silent on Monday morning", () => {
  const store = storeOf();
  const weekdays = Array.from({ length: 28 }, (_, n) => n).filter((n) => n % 7 >= 2);
  append(
    store.db,
    weekdays.flatMap((n) => verdicts({ day: addDays(LAST_DAY, -n), approve: 45, reject: 5 })),
  );
  expect(pairOf(store, {}, Date.parse("2026-06-15T11:00:00Z")).state).toBe("untested");
});

test("a judge that approves everything is not said to reject good work", () => {
  const store = storeOf(undefined, { pair: { claims: undefined } });
  const canary = (n) => ({
    ...PAIR,
    at: NOW,
    truth: n % 2 ? "bad" : "good",
    category: "c",
    content: `${n}`,
    outcome: "approve",
  });
  recordDecidedCanaries(
    store.db,
    Array.from({ length: 50 }, (_, n) => canary(n)),
  );
  expect(pairOf(store).state).toBe("indiscriminate");
  expect(adviceFor(pairOf(store)).cause).toContain("approves nearly everything");
});

test("refused rows keep a pair from being sound, and it says why", async () => {
  const store = storeOf("healthy");
  const row = { at: LAST_DAY, ...PAIR };
  await ingestRows(
    store,
    ["approve", "hmm"].map((verdict) => ({ ...row, verdict })),
    { source: "app", now: NOW },
  );
  const report = reportOf(store, {}, NOW);
  expect(report.pairs[0].state).toBe("insufficient");
  expect(textOf(pairProse(report.pairs[0], report))).toContain("Some rows of app were refused");
});

test("the changes since last week never say that a drop has gone while it is a critical item", () => {
  const store = storeOf("stops_rejecting", { history: { days: 70, perDay: 100 } });
  for (const week of ["2026-W16", "2026-W17", "2026-W20", "2026-W24"]) {
    const { changes, report } = buildReview(store.db, store.config(), week, NOW);
    expect(report).toMatchObject({ window: windowOfWeek(week), pairs: [{ state: "breach" }] });
    expect(changes.filter(({ what }) => what.includes("not this week"))).toEqual([]);
  }
});
