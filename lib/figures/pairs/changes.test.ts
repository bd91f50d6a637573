import { expect, test } from "vitest";
import { addDays } from "@/lib/base/days";
import { append } from "@/lib/store/ledger/append";
import { tempStore, writeConfig } from "@/test/support/store";
import { verdicts } from "@/test/support/verdicts";
import { changeFinder } from "./changes";
import { pooledPairs } from "./pooling";

const changesIn = (store) =>
  changeFinder(store.db, store.config(), "2999-01-01")(pooledPairs(store.db, store.config())[0]);

/** A word for each day, and in it a letter for each verdict's model or version. */
test.each([
  ["a switch", "a a a b b b", ["3 a b"]],
  ["a switch on the last day, with too few verdicts to show that it lasts", "a a a b", []],
  ["a switch on the last day, with plenty", `a a a ${"b".repeat(20)}`, ["3 a b"]],
  ["a switch in the middle of a day", "a a ab b b b", ["3 a b"]],
  ["a switch, and a switch back after a week", `a a ${"b ".repeat(7)}a a a`, ["2 a b", "9 b a"]],
  [
    "a switch that leaves a trickle on the old one",
    `${`${"a".repeat(30)} `.repeat(3)}${`a${"b".repeat(30)} `.repeat(3).trim()}`,
    ["3 a b"],
  ],
  ["a fallback for a day", "a a a b a a a", []],
  ["taking turns", "a b a b a b a b", []],
  ["running side by side", "ab ab ab ab ab", []],
  ["the end of a small trial", "aaab aaab aaab aaa aaa aaa aaa", []],
])("%s: %s", (_, log, expected) => {
  for (const field of ["checker_model", "checker_version"]) {
    const store = tempStore();
    const days = log.split(" ").map((names, n) => ({ names, day: addDays("2026-06-01", n) }));
    append(
      store.db,
      days.flatMap(({ names, day }) => [...names].flatMap((name) => verdicts({ day, approve: 1, [field]: name }))),
    );
    const found = changesIn(store).map(
      ({ day, from, to }) => `${days.findIndex((one) => one.day === day)} ${from} ${to}`,
    );
    expect(found).toEqual(expected);
  }
});

test("a new version in the config is a change, and naming a model for the first time is none", () => {
  const judge = (party) => ({ pairs: [{ maker: "drafter", checker: "judge" }], parties: { judge: party } });
  const store = tempStore(JSON.stringify(judge({ version: "prompt-7" })));
  writeConfig(store, judge({ model: "gpt-5", version: "prompt-10" }));
  expect(changesIn(store)).toMatchObject([{ role: "checker", what: "version", from: "prompt-7", to: "prompt-10" }]);
});

test("an edit of the version that is soon undone is no change", () => {
  const judge = (version) => ({ pairs: [{ maker: "drafter", checker: "judge" }], parties: { judge: { version } } });
  const store = tempStore(JSON.stringify(judge("v1")));
  for (const version of ["v2", "v1"]) writeConfig(store, judge(version));
  expect(changesIn(store)).toEqual([]);
});
