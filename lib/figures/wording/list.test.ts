import { expect, test } from "vitest";
import { append } from "@/lib/store/ledger/append";
import { reportOf, tempStore } from "@/test/support/store";
import { CLAIMS, verdicts } from "@/test/support/verdicts";
import { namedPairs, pairsQuery, sortPairs, suitsGrid } from "./list";

const day = "2026-06-08";

test.each([
  [{}, ["idle", "Stamped", "healthy"]],
  [{ sort: "rate" }, ["Stamped", "healthy", "idle"]],
  [{ sort: "rate", order: "desc" }, ["healthy", "Stamped", "idle"]],
  [{ q: "JUDGE stamp" }, ["Stamped"]],
  [{ checker: "judg" }, []],
])("%o lists %o", (given, makers) => {
  const store = tempStore(`${CLAIMS}pairs: [{ maker: idle, checker: judge }]`);
  append(store.db, [
    ...verdicts({ maker: "healthy", day, approve: 90, reject: 10 }),
    ...verdicts({ maker: "Stamped", day, approve: 400 }),
  ]);
  const query = pairsQuery.parse(given);
  expect(sortPairs(namedPairs(reportOf(store, {}, Date.parse(day)), query), query).map(({ maker }) => maker)).toEqual(
    makers,
  );
});

test.each([
  ["a1 a2 b1", true],
  ["a1 a2 a3", false],
  ["a1 b1", false],
  ["a1 b2", false],
])("the pairs %s suit a grid: %s", (names, suits) => {
  expect(suitsGrid(names.split(" ").map(([maker, checker]) => ({ maker, checker })))).toBe(suits);
});

test("a pair that did well and then stopped does not read as healthy over all history", () => {
  const store = tempStore(CLAIMS);
  append(store.db, verdicts({ day, approve: 90, reject: 10 }));
  const stateOn = (today) => namedPairs(reportOf(store, {}, Date.parse(today)), {})[0].state;
  expect(["2026-06-14", "2026-06-16", "2026-09-01"].map(stateOn)).toEqual(["untested", "silent", "dormant"]);
});
