import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { addDays } from "@/lib/base/days";
import { textOf } from "@/lib/figures/wording/prose";
import { pairProse } from "@/lib/figures/wording/sentences";
import { settingsOf } from "@/lib/model/config/pairs";
import { labelEvent, verdictEvent } from "@/lib/model/events/verdicts";
import { recordDecidedCanaries } from "@/lib/services/canaries/record-decided";
import { append } from "@/lib/store/ledger/append";
import { PAIR } from "@/test/support/canaries";
import { opened } from "@/test/support/evidence";
import { CLAIMED, storeHistory } from "@/test/support/histories";
import { reportOf, tempStore, writeConfig } from "@/test/support/store";
import { setUpPair, suggestionFor } from "./pair-setup";

const TODAY = "2026-06-14";
const at = (hour, day = TODAY) => Date.parse(day) + hour * 3_600_000;
const NOON = at(12);

/** 500 proposals, of which 100 are bad. */
function work(store, day, { caught = 90, rejectedGood = 8, labelled = true, ...fields } = {}) {
  const events = Array.from({ length: 500 }, (_, n) => {
    const proposal = `${day} ${n}`;
    const verdict = (n < 100 ? n < caught : n - 100 < rejectedGood) ? "reject" : "approve";
    const label = labelEvent.create(at(9, day), { proposal, truth: n < 100 ? "bad" : "good" });
    return [verdictEvent.create(at(9, day), { ...PAIR, proposal, verdict, ...fields }), ...(labelled ? [label] : [])];
  });
  append(store.db, events.flat());
  return store;
}

function canaries(store, when, { bad = 40, caught = 38, good = 20 } = {}) {
  const trials = Array.from({ length: bad + good }, (_, n) => ({
    ...PAIR,
    at: when,
    truth: n < bad ? "bad" : "good",
    category: "amount",
    content: `${when} ${n}`,
    outcome: n < caught ? "reject" : "approve",
  }));
  recordDecidedCanaries(store.db, trials);
  return store;
}

const offerOf = (store, pair = PAIR) => suggestionFor(store, pair, NOON);
const pairOf = (store, now = at(23)) => reportOf(store, {}, now).pairs[0];
const take = (store, claims = offerOf(store).claims) => setUpPair(store, { ...PAIR, claims }, "owner", NOON);

test("offers the lower ends of the intervals, rounded down and dated today", () => {
  // Clopper-Pearson: 100 of 500 starts at 16.58%, and 90 of 100 at 82.38%.
  expect(offerOf(work(tempStore(), TODAY))).toMatchObject({
    claims: { from: TODAY, error_rate: 0.16, catch_rate: 0.82 },
    catch_rate: { source: "labels", interval: { rate: 0.9 }, false_rejection: { rate: 0.02 } },
    next: [],
  });
});

test("goes by the less flattering of canaries and labels, and by the current stint alone", () => {
  const store = work(tempStore(), addDays(TODAY, -9), { caught: 50, checker_version: "1" });
  canaries(store, at(9, addDays(TODAY, -9)));
  expect(offerOf(store).catch_rate).toMatchObject({ source: "labels", claim: 0.39 });
  work(store, addDays(TODAY, -1), { labelled: false, checker_version: "2" });
  expect(offerOf(store)).toMatchObject({ claims: null, catch_rate: null, error_rate: null });
});

test.each([
  [
    "too few canaries",
    () => canaries(tempStore(), at(9), { bad: 5, caught: 5 }),
    /answered 5 known-bad and 20 known-good/,
  ],
  ["canaries that refute the labels", () => canaries(work(tempStore(), TODAY), at(9), { bad: 6, caught: 0 }), /run/],
  ["rejecting everything", () => work(tempStore(), TODAY, { caught: 100, rejectedGood: 400 }), /Mend the checker/],
])("offers no catch rate on %s", (_name, stored, advice) => {
  const { claims, catch_rate, next } = offerOf(stored());
  expect([claims, catch_rate]).toEqual([null, null]);
  expect(next.at(-1).text).toMatch(advice);
});

test("with nothing measured, gives a link and a command in which names stay names", () => {
  const pair = { maker: "Ann's $HOME bot", checker: "judge" };
  const [label, run] = offerOf(work(tempStore(), TODAY, { labelled: false, ...pair }), pair).next;
  expect(label.link.href).toBe("/spot-checks?maker=Ann%27s+%24HOME+bot&checker=judge&size=10");
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${run.command}`], { encoding: "utf8" }).split("\n");
  expect(words.slice(0, 7)).toEqual(["dissent", "canary", "run", "--maker", pair.maker, "--checker", "judge"]);
});

test.each([
  ["as offered", (claims) => claims],
  ["with no date", ({ from: _from, ...claims }) => claims],
])("the offer, taken %s, is not supported by what it was read off, even on the same day", (_name, sent) => {
  const store = canaries(work(work(tempStore(), addDays(TODAY, -1)), TODAY), at(10));
  const { claims } = offerOf(store);
  take(store, sent(claims));
  expect(settingsOf(store.config(), PAIR).claims).toEqual([claims]);
  const report = reportOf(store, {}, at(23));
  expect(report.pairs[0]).toMatchObject({ state: "untested", recent: { claimed_on: TODAY }, current: { since: null } });
  expect(textOf(pairProse(report.pairs[0], report))).toContain("only later canaries and labels can support them");

  // The same numbers with no date are sound on this data, so the date is what holds them back.
  writeConfig(store, { pairs: [{ ...PAIR, claims: { ...claims, from: undefined } }] }, at(13));
  expect(pairOf(store).state).toBe("sound");
});

test("canaries from later that day support it, whatever else is edited, and so do the next day's labels", () => {
  const byCanaries = canaries(work(tempStore(), TODAY), at(10));
  take(byCanaries);
  canaries(byCanaries, at(14));
  setUpPair(byCanaries, { ...PAIR, sees: "proposal" }, "owner", at(15));
  const { state, recent } = pairOf(byCanaries);
  expect([state, recent.canaries.bad]).toEqual(["sound", 40]);
  expect(opened(byCanaries, { ...PAIR, ...recent.scope.canaries, canary: "bad" })).toBe(40);

  const byLabels = work(tempStore(), TODAY);
  take(byLabels);
  expect(pairOf(work(byLabels, addDays(TODAY, 1)), at(36)).state).toBe("sound");
});

test("an offer that is copied into the file a day late is not supported by its own day either", () => {
  const store = canaries(work(tempStore(), TODAY), at(10));
  writeConfig(store, { pairs: [{ ...PAIR, claims: offerOf(store).claims }] }, at(30));
  expect(pairOf(store, at(31)).state).toBe("untested");
});

test("later trials refute it undiluted, and earlier ones still count against a new claim", () => {
  const falling = canaries(work(tempStore(), TODAY), at(10), { bad: 400, caught: 360 });
  take(falling);
  expect(pairOf(canaries(falling, at(14), { bad: 20, caught: 11 })).state).toBe("overclaimed");

  const weak = work(tempStore(), TODAY, { caught: 50 });
  take(weak, { from: TODAY, error_rate: 0.05, catch_rate: 0.9 });
  expect(pairOf(weak).state).toBe("overclaimed");
  take(weak);
  expect(pairOf(weak).state).toBe("untested");
});

test("the offer cannot be applied to the past", () => {
  const store = work(tempStore(), TODAY);
  const { from, ...claims } = offerOf(store).claims;
  for (const sent of [claims, { from, ...claims }])
    expect(() => setUpPair(store, { ...PAIR, claims: sent, apply_to_past: true }, "owner", NOON)).toThrow(/the past/);
});

test("offers no claim that would silence the alarm of a checker that has collapsed", () => {
  const store = tempStore();
  writeConfig(store, { pairs: [{ ...PAIR, claims: CLAIMED }] }, 0);
  storeHistory(store, PAIR, { fate: "stops_rejecting", lastDay: TODAY, days: 25, soundDays: 30 });
  canaries(store, at(9), { bad: 17, caught: 3, good: 9 });
  expect(pairOf(store).state).toBe("rubber_stamp");
  expect(offerOf(store)).toMatchObject({
    catch_rate: null,
    next: [{ text: expect.stringContaining("stopped rejecting") }],
  });
});
