import { writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { dayOf } from "@/lib/base/days";
import { lastDays } from "@/lib/base/window";
import { countEvents } from "@/lib/figures/evidence/pages";
import { select } from "@/lib/figures/evidence/selection";
import { buildComparison } from "@/lib/figures/report/comparison";
import { canaryEvent } from "@/lib/model/events/canaries";
import { reportSchema } from "@/lib/model/report";
import { readEvents } from "@/lib/store/queries/events";
import { openStore } from "@/lib/store/store";
import { seedDemo } from "@/seeds/demo/seed";
import { opened } from "@/test/support/evidence";
import { dissent, removeDir, tempDir } from "./support/cli";
import { retiredWords } from "./support/retired-words";
import { reportOf } from "./support/store";

const NOW = Date.now();
const store = openStore({ data: tempDir() });
const lastWeek = () => reportOf(store, lastDays(7, dayOf(NOW, "UTC")), NOW);

beforeAll(() => seedDemo(store, NOW));
afterAll(() => {
  store.close();
  removeDir(store.dir);
});

test("the demo tells each of its stories", () => {
  const { pairs, findings } = lastWeek();
  expect(Object.fromEntries(pairs.map((pair) => [pair.checker, pair]))).toMatchObject({
    "billing-reviewer": { state: "sound" },
    "reply-judge": {
      state: "rubber_stamp",
      current: { cause: "model" },
      corrected_error: null,
      escapes_error_rate: "claimed",
    },
    "tone-filter": { state: "indiscriminate" },
    "outreach-critic": { state: "not_independent", independence: { axes: { model: { level: 0 } } } },
    "legal-check": { state: "insufficient" },
    "address-check": { state: "silent" },
    "fact-checker": { independence: { axes: { context: { level: 0, declared: 2 } } } },
  });
  expect(findings.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(["blind_gate", "bypass", "rejection_ignored"]),
  );
  const refused = select(store.db, store.config(), { gate: "dissent", reason: "content_mismatch" }, NOW);
  expect(countEvents(store.db, refused, -1)).toBe(1);
});

test("the challenger is better than the judge that it runs beside", () => {
  const { versus } = buildComparison(store.db, store.config(), { a: "refund-judge", b: "refund-challenger" }, NOW);
  expect(versus).toMatchObject({ better: "b", bad: { stricter: "b" }, good: { stricter: "a" } });
});

test("the scoring judge is blind to dates, and a stricter threshold would serve it better", () => {
  const spots = lastWeek().findings.filter(({ kind }) => kind === "blind_spot");
  expect(spots).toMatchObject([{ subject: "sql-grader", group: "topic=dates" }]);
  const { thresholds, checkers } = buildComparison(store.db, store.config(), { by: "category" }, NOW);
  expect(thresholds).toMatchObject([{ checker: "sql-grader", curve: { today: { threshold: 0.5 }, told_apart: true } }]);

  // The demo's labels have no category, so this splits the canaries.
  const { segments, bad } = checkers.find(({ checker }) => checker === "billing-reviewer");
  const filter = { compared: "bad", scored_on: "canaries", checker: "billing-reviewer", tag: "category" };
  const largest = segments.toSorted((a, b) => b.bad - a.bad)[0];
  expect(largest.bad).toBeLessThan(bad);
  expect(opened(store, { ...filter, tag_value: largest.value }, NOW)).toBe(largest.bad);
});

test("the rubber stamp's headline is its new model's, and every state is the same in a week as over all history", () => {
  const [week, all] = [lastWeek(), reportOf(store, {}, NOW)];
  const states = ({ pairs }) => pairs.map(({ maker, checker, state }) => [maker, checker, state]);
  expect(states(all)).toEqual(states(week));
  const { current, before, expected_escapes } = all.pairs.find(({ checker }) => checker === "reply-judge");
  expect(current.canaries.catch.high).toBeLessThan(0.5);
  expect(before.canaries.catch.low).toBeGreaterThan(0.7);
  expect(expected_escapes).toBeGreaterThan(10);
});

test("every finding's evidence is exactly the events that it counts", () => {
  const findings = [lastWeek(), reportOf(store, {}, NOW)].flatMap((report) => report.findings);
  expect(findings.map((finding) => [finding.kind, opened(store, finding.evidence, NOW)])).toEqual(
    findings.map(({ kind, count }) => [kind, count]),
  );
});

test("the published schema describes the whole report", () => {
  const report = JSON.parse(JSON.stringify(reportOf(store, {}, NOW)));
  expect(reportSchema.parse(report)).toEqual(report);
});

test("a bundle of every kind of event verifies, with the same figures, after all text is erased", async () => {
  const bundle = path.join(store.dir, "bundle.zip");
  const run = (...args) => dissent(store.dir, args);
  const before = reportOf(store, {}, NOW);
  expect((await run("erase", "--older-than", "1ms")).json.erased).toBeGreaterThan(50_000);
  expect(reportOf(store, {}, NOW)).toEqual(before);
  await run("export", "--out", bundle);
  expect((await run("verify", bundle)).json).toMatchObject({ ok: true, problems: [] });
  expect((await run("verify")).json).toMatchObject({ ok: true, problems: [] });
});

test("the demo's checkers answer fresh canaries as their histories would suggest", async () => {
  const run = (maker, checker) =>
    dissent(store.dir, ["canary", "run", "--maker", maker, "--checker", checker, "--count", "6"]);
  await run("billing-agent", "billing-reviewer");
  await run("support-agent", "reply-judge");
  const fresh = readEvents(store.db, canaryEvent, { start: NOW }).filter(({ data }) => data.truth === "bad");
  const outcomes = new Set(fresh.map(({ data }) => `${data.checker} ${data.outcome}`));
  expect(outcomes).toEqual(new Set(["billing-reviewer reject", "reply-judge approve"]));
});

test("the demo refuses a folder that holds anything else", async () => {
  const dir = tempDir();
  writeFileSync(path.join(dir, "dissent.yaml"), "timezone: UTC");
  const { code, stderr } = await dissent(dir, ["demo", "--port", "0"]);
  removeDir(dir);
  expect([code, stderr]).toEqual([2, expect.stringContaining("something other than a demo")]);
});

test.each(["report", "compare", "compare --checker refund-judge", "canary status"])(
  "`%s` prints no retired word",
  async (command) => {
    const { stdout } = await dissent(store.dir, command.split(" "), { json: false });
    expect(stdout).toContain("judge");
    expect(retiredWords(stdout)).toEqual([]);
  },
);
