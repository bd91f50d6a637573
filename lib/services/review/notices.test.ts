import { expect, test } from "vitest";
import { textOf } from "@/lib/figures/wording/prose";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { retractImport } from "@/lib/services/ingest/retract";
import { followProblems } from "@/lib/store/imports/sources";
import { append } from "@/lib/store/ledger/append";
import { tempStore } from "@/test/support/store";
import { CLAIMS, verdicts } from "@/test/support/verdicts";
import { signOff } from "./actions";
import { reviewMarkdown } from "./markdown";
import { buildReview, hasChanged, isInDoubt } from "./review";

const NOW = Date.parse("2026-06-17T09:00:00Z");
const [WEEK, MONDAY] = ["2026-W24", "2026-06-08"];

const reviewOf = (store, week = WEEK) => buildReview(store.db, store.config(), week, NOW);
const sign = (store) => signOff(store, { week: WEEK, version: reviewOf(store).version }, "owner", NOW);
const load = (store, at, proposal) =>
  ingestRows(store, [{ at, proposal, maker: "drafter", checker: "judge", verdict: "approve" }], { now: NOW });
const undo = (store, result) => retractImport(store.db, { import: result.import, reason: "wrong" }, NOW);
const seenFromNextWeek = (store) => reviewOf(store, "2026-W25").weeks.find(({ week }) => week === WEEK).state;

test("a followed source with no file withholds the all clear", () => {
  const store = tempStore(`${CLAIMS}sources: { app: { follow: app.log } }`);
  append(store.db, verdicts({ day: MONDAY, approve: 90, reject: 10 }));
  expect(isInDoubt(reviewOf(store))).toBe(false);
  followProblems.set(store.db, { app: ["No file matches app.log."] });
  expect(isInDoubt(reviewOf(store))).toBe(true);
  expect(reviewMarkdown(reviewOf(store), "")).toContain("No file matches");
});

test("late data and retractions mark a signed week from any other, until it is signed again", async () => {
  const store = tempStore(CLAIMS);
  const first = await load(store, MONDAY, "a");
  await sign(store);
  undo(store, await load(store, "2026-06-15", "next week"));
  undo(store, await load(store, MONDAY, "came and went"));
  expect(seenFromNextWeek(store)).toBe("signed");

  await load(store, "2026-06-14T23:59:00Z", "late");
  expect(seenFromNextWeek(store)).toBe("changed");
  expect(hasChanged(reviewOf(store))).toBe(true);
  await sign(store);
  expect(seenFromNextWeek(store)).toBe("signed");
  undo(store, first);
  expect(seenFromNextWeek(store)).toBe("changed");
});

test("both halves of a pair that the config spells otherwise say so", () => {
  const store = tempStore("pairs: [{ maker: Drafter, checker: the judge }, { maker: drafter, checker: other }]");
  append(store.db, verdicts({ checker: "The_Judge", day: "2026-06-14", approve: 5 }));
  const hinted = reviewOf(store).items.filter(({ summary }) => textOf(summary).includes("only in case or spacing"));
  expect(hinted.map(({ title }) => title)).toEqual([
    "Drafter → the judge is silent",
    "drafter → The_Judge has no floor set",
  ]);
});

test("a past week does not say never of a pair that began later", () => {
  const store = tempStore(`${CLAIMS}pairs: [{ maker: drafter, checker: judge }]`);
  append(store.db, verdicts({ day: "2026-06-16", approve: 5 }));
  expect(textOf(reviewOf(store).items[0].summary)).toBe("It had given no verdict by 14 Jun 2026.");
});
