import { expect, test } from "vitest";
import { addDays } from "@/lib/base/days";
import { append } from "@/lib/store/ledger/append";
import { storeHistory } from "@/test/support/histories";
import { reportOf, tempStore } from "@/test/support/store";
import { CLAIMS, verdicts } from "@/test/support/verdicts";
import { beforeAndNow, goBackSentence } from "./before-and-now";
import { textOf } from "./prose";

const day = "2026-06-28";
const pairIn = (store) => reportOf(store, {}, Date.parse(day)).pairs[0];
const countsOf = (reading) => reading && textOf(reading.counts);

function pairWith(fate) {
  const store = tempStore(CLAIMS);
  storeHistory(store, { maker: "drafter", checker: "judge" }, { fate, lastDay: day, soundDays: 20, days: 10 });
  return pairIn(store);
}

/** Each run is a model, how many days it ran, and how many of each day's 100 proposals it rejected. */
function pairRunning(...runs) {
  const store = tempStore(CLAIMS);
  const days = runs.flatMap(([checker_model, length, reject]) => Array(length).fill({ checker_model, reject }));
  append(
    store.db,
    days.flatMap((one, n) => verdicts({ ...one, approve: 100 - one.reject, day: addDays(day, n + 1 - days.length) })),
  );
  return pairIn(store);
}

test("a change of model splits each rate into before and now", () => {
  const pair = pairWith("rejects_at_random");
  const [disagreement, ...rest] = beforeAndNow(pair);
  expect([countsOf(disagreement.before), countsOf(disagreement.now)]).toEqual([
    expect.stringMatching(/^rejected \d+ of 1,000$/),
    expect.stringMatching(/^rejected \d+ of 500$/),
  ]);
  expect(rest.map(({ least, before, now }) => [least, countsOf(before), countsOf(now)])).toEqual([
    [pair.claims.catch_rate, "39 of 40 canaries", "20 of 40 canaries"],
    [undefined, "0 of 20 canaries", "18 of 20 canaries"],
  ]);
  // No alarm dates its trouble, so the change is not blamed.
  expect(goBackSentence(pair)).toBe(
    "The earlier model did better. First try going back to claude-opus-4, which caught 98% of known faults.",
  );
});

test("a new model is not credited with the old one's catches", () => {
  const pair = pairWith("new_model_untested");
  expect(beforeAndNow(pair)[1]).toMatchObject({ before: { estimate: { rate: 39 / 40 } }, now: undefined });
  expect(goBackSentence(pair)).toBeUndefined();
});

test("a bad week is shown where the long run hides it", () => {
  const pair = pairRunning(["large", 30, 6], ["large", 7, 2]);
  expect(pair.state).toBe("below");
  const [{ before, now, lately }] = beforeAndNow(pair);
  expect([before, countsOf(now), countsOf(lately)]).toEqual([undefined, "rejected 194 of 3,700", "rejected 14 of 700"]);
});

test("going back is advised only where the trouble came with the change, and the earlier model did well", () => {
  const fell = pairRunning(["large", 20, 10], ["small", 10, 0]);
  expect(goBackSentence(fell)).toBe(
    "It began with the change to small. First try going back to large, which rejected 10% of proposals.",
  );
  for (const pair of [
    pairRunning(["large", 20, 1], ["small", 10, 0]),
    pairRunning(["large", 40, 10], ["large", 8, 0], ["small", 10, 0]),
    pairRunning(["large", 10, 10], ["small", 20, 10], ["small", 10, 0]),
  ]) {
    expect([pair.state, goBackSentence(pair)]).toEqual(["breach", undefined]);
  }
});
