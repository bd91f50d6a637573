import { expect, test } from "vitest";
import { countEvents } from "@/lib/figures/evidence/pages";
import { select } from "@/lib/figures/evidence/selection";
import { buildReport } from "@/lib/figures/report/report";
import { evaluate } from "@/lib/services/alerts/evaluate";
import { buildReview } from "@/lib/services/review/review";
import { append } from "@/lib/store/ledger/append";
import { readAlerts } from "@/lib/store/queries/alerts";
import { tempStore } from "@/test/support/store";
import { CLAIMS, verdicts } from "@/test/support/verdicts";

const NOW = Date.parse("2026-06-14T20:00:00Z");
const WEEK = { from: "2026-06-08", to: "2026-06-14" };

/** One verdict on each of so many proposals. Every tenth is a rejection, unless told. */
const run = (day, total, { prefix = "p", verdict = "" } = {}) =>
  Array.from({ length: total }, (_, index) =>
    verdicts({ day, proposal: prefix + index, [verdict || (index % 10 ? "approve" : "reject")]: 1 }),
  ).flat();

function storeOf(...runs) {
  const store = tempStore(CLAIMS);
  append(store.db, runs.flat());
  return store;
}

const repeatsIn = (store, window = WEEK) =>
  buildReport(store.db, store.config(), window, NOW).findings.filter(({ kind }) => kind === "verdicts_repeated");

test("ids that restart take away the all clear, and the finding opens the uncounted verdicts", () => {
  const store = storeOf(run("2026-06-01", 160), run("2026-06-09", 200));
  const [finding] = repeatsIn(store);
  expect(finding).toMatchObject({ severity: "serious", count: 160, pages: true });
  expect(finding.summary).toContain("160 of judge's 200 verdicts");
  expect(countEvents(store.db, select(store.db, store.config(), finding.evidence, NOW), 1000)).toBe(160);
  const review = buildReview(store.db, store.config(), "2026-W24", NOW);
  expect(review.items.map(({ title }) => title)).toContain("Proposal ids reused: drafter → judge");
  expect(review.rest.sound).toEqual([]);
});

test("it is raised where nothing counts, and where a long window would outweigh the last week", () => {
  const store = storeOf(run("2026-05-01", 300), run("2026-06-09", 50));
  expect(repeatsIn(store)).toMatchObject([{ count: 50 }]);
  expect(repeatsIn(store, { from: "2026-05-01", to: WEEK.to })).toMatchObject([{ count: 50, evidence: WEEK }]);
});

test("one id for every row raises it, even if the first verdict was a rejection", () => {
  expect(repeatsIn(storeOf(verdicts({ day: WEEK.from, proposal: "n/a", reject: 1, approve: 40 })))).toHaveLength(1);
});

test("rounds of rejecting and fixing, in the week or carried into it, and a handful of repeats raise nothing", () => {
  const rejected = (day) => run(day, 40, { verdict: "reject" });
  const approved = run("2026-06-11", 40, { verdict: "approve" });
  expect(repeatsIn(storeOf(rejected("2026-06-08"), rejected("2026-06-09"), rejected("2026-06-10"), approved))).toEqual(
    [],
  );
  expect(repeatsIn(storeOf(rejected("2026-06-05"), approved))).toEqual([]);
  expect(repeatsIn(storeOf(run("2026-05-01", 19), run("2026-06-09", 19)))).toEqual([]);
});

test("it opens an alert, which recovers once most verdicts count again", async () => {
  const store = storeOf(run("2026-06-01", 160), run("2026-06-13", 200));
  const state = async (now) => {
    await evaluate(store, now);
    return readAlerts(store.db).find(({ facts }) => facts.kind === "verdicts_repeated")?.state;
  };
  expect(await state(NOW)).toBe("open");
  append(store.db, run("2026-06-14", 400, { prefix: "q" }));
  expect(await state(NOW + 3_600_000)).toBe("resolved");
});
