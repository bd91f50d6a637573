import { expect, test } from "vitest";
import { addDays } from "@/lib/base/days";
import { windowOfWeek } from "@/lib/base/window";
import { adviceFor } from "@/lib/figures/wording/advice";
import { textOf } from "@/lib/figures/wording/prose";
import { pairProse } from "@/lib/figures/wording/sentences";
import { labelEvent } from "@/lib/model/events/verdicts";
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

const lately = (length, batch) =>
  Array.from({ length }, (_, n) =>
    verdicts({ day: addDays(LAST_DAY, -n), maker_model: "gpt-5", checker_model: "claude-opus-4", ...batch }),
  ).flat();
const soundUntil = (daysBack) => storeOf("healthy", { history: { lastDay: addDays(LAST_DAY, -daysBack), days: 5 } });

test("a checker that now rejects nearly everything is not sound on its earlier trials", () => {
  const store = soundUntil(5);
  append(store.db, lately(5, { approve: 2, reject: 98 }).reverse());
  const { pairs, findings } = reportOf(store, {}, NOW);
  expect(pairs[0].state).not.toBe("sound");
  expect(findings.map(({ kind }) => kind)).toContain("disagreement_surged");
});

test("a rubber stamp that shares the traffic with a sound model is named", () => {
  const store = soundUntil(21);
  append(store.db, [
    ...lately(21, { approve: 50, reject: 10 }),
    ...lately(21, { approve: 40, checker_model: "stamp" }),
  ]);
  const { pairs, findings } = reportOf(store, {}, NOW);
  expect(pairs[0]).toMatchObject({ state: "below", recent: { failing_models: [{ name: "stamp" }] } });
  const { count, evidence, pages } = findings.find(({ kind }) => kind === "model_under_floor");
  expect([count, opened(store, evidence), pages]).toEqual([840, 840, true]);
});

test("a fortnight of misses outweighs months of labelled catches", () => {
  const store = storeOf();
  const events = Array.from({ length: 6000 }, (_, n) => {
    const [day, proposal, isBad] = [addDays(LAST_DAY, -Math.floor(n / 100)), `p${n}`, n % 100 < 20];
    const isCaught = n % 100 < (n < 1300 ? 5 : 20);
    return [
      ...verdicts({ day, proposal, [isCaught ? "reject" : "approve"]: 1 }),
      labelEvent.create(Date.parse(day), { proposal, truth: isBad ? "bad" : "good" }),
    ];
  });
  append(store.db, events.flat());
  expect(pairOf(store).diagnosis).toMatch(/overclaimed|rubber_stamp/);
});

test("work that moves from a careless maker to a careful one is no drop in their checker", () => {
  const store = tempStore();
  const work = (n, maker, total, share) =>
    verdicts({ day: addDays(LAST_DAY, -n), maker, approve: total * (1 - share), reject: total * share });
  append(
    store.db,
    Array.from({ length: 60 }, (_, n) => [
      ...work(n, "junior", n < 20 ? 4 : 200, 0.25),
      ...work(n, "senior", n < 20 ? 250 : 50, 0.02),
    ]).flat(),
  );
  expect(reportOf(store, {}, NOW).checkers).toMatchObject([{ pooled_state: null, drop_alarm: { open: false } }]);
});
