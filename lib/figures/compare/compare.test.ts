import { describe, expect, test } from "vitest";
import { buildPanelCosts, buildSuggestion } from "@/lib/figures/report/comparison";
import { goBackSentence } from "@/lib/figures/wording/before-and-now";
import { sortPairs } from "@/lib/figures/wording/list";
import { textOf } from "@/lib/figures/wording/prose";
import { pairProse } from "@/lib/figures/wording/sentences";
import { panelKind } from "@/lib/model/comparison";
import { labelEvent, verdictEvent } from "@/lib/model/events/verdicts";
import { recordDecidedCanaries } from "@/lib/services/canaries/record-decided";
import { comparisonWithMisses, comparisonWithMissesSchema } from "@/lib/services/compare/with-misses";
import { seededRandom } from "@/lib/stats/random";
import { append } from "@/lib/store/ledger/append";
import { opened } from "@/test/support/evidence";
import { reportOf, tempStore, writeConfig } from "@/test/support/store";
import { JUDGES, twelveWeeksOfSpotChecks } from "@/test/support/three-judges";
import { panelsSummary, rankNote } from "./sentences";

const DAY = 86_400_000;
const START = Date.parse("2026-06-01T09:00:00Z");
const NOW = START + 20 * DAY;

const compare = (store, asked = {}) =>
  comparisonWithMissesSchema.parse(comparisonWithMisses(store.db, store.config(), asked, NOW));
const order = ({ checkers }) => checkers.map(({ checker, rank }) => [checker, rank]);

/** So many bad and good proposals. `n` counts from 0 within each truth. */
const work = (bad, good, prefix = "") =>
  Object.entries({ bad, good }).flatMap(([truth, length]) =>
    Array.from({ length }, (_, n) => ({ proposal: `${prefix}${truth}-${n}`, truth, n, bad: truth === "bad" })),
  );
const label = (store, items) =>
  append(
    store.db,
    items.map(({ proposal, truth }) => labelEvent.create(START, { proposal, truth })),
  );
const verdictOf = (answer) => (answer === "error" ? answer : answer ? "reject" : "approve");
const judge = (store, checker, items, rejects, { at = START, ...data } = {}) =>
  append(
    store.db,
    items.map((item) => {
      const verdict = verdictOf(rejects(item));
      const text = { content: `Work ${item.proposal}`, reason: `${data.checker_version ?? checker} says ${verdict}` };
      return verdictEvent.create(at, { maker: "m", checker, proposal: item.proposal, verdict, ...data }, text);
    }),
  );
const sendCanaries = (store, checker, items, rejects, extra = {}) =>
  recordDecidedCanaries(
    store.db,
    items.map((item) => ({
      at: START,
      maker: "m",
      checker,
      truth: item.truth,
      category: "any",
      content: item.proposal,
      outcome: rejects(item) === "error" ? "inconclusive" : verdictOf(rejects(item)),
      ...extra,
    })),
  );
/** Rejects the first so many of the bad items, and of the good ones. */
const first =
  (caught, rejected) =>
  ({ bad, n }) =>
    n < (bad ? caught : rejected);
const atRates =
  (catches, rejectsGood, random) =>
  ({ bad }) =>
    random() < (bad ? catches : rejectsGood);

function labelledStore(bad, good, judges, config) {
  const store = tempStore(config);
  const items = work(bad, good);
  label(store, items);
  for (const [checker, rejects] of Object.entries(judges)) judge(store, checker, items, rejects);
  return store;
}

describe("the ranking", () => {
  test("a checker that rejects 70% at random is below one that catches 50%, in every view", () => {
    const random = seededRandom(1);
    const store = labelledStore(200, 800, { coin: atRates(0.7, 0.7, random), real: first(100, 16) });
    const comparison = compare(store, { a: "coin", b: "real" });
    expect(order(comparison)).toEqual([
      ["real", 1],
      ["coin", 2],
    ]);
    expect(comparison.checkers[0]).toMatchObject({ balanced_accuracy: 0.74, next: { told_apart: true } });
    expect(comparison.checkers[1].kappa).toBeCloseTo(0, 1);
    expect(comparison.versus).toMatchObject({ better: "b", bad: { stricter: "a" }, good: { stricter: "a" } });
    for (const panel of comparison.panels) {
      expect(panel.alone.checker).toBe("real");
      expect(panel.balanced_accuracy).toBeLessThan(panel.alone.balanced_accuracy);
    }

    const report = reportOf(store, {}, START);
    const names = (rows) => rows.map(({ checker }) => checker);
    expect(report.pairs.map(({ state }) => state)).toEqual(["indiscriminate", "unclaimed"]);
    expect(names(report.pairs)).toEqual(["coin", "real"]);
    expect(names(sortPairs(report.pairs, { sort: "catch", order: "desc" }))).toEqual(["real", "coin"]);
    expect(textOf(pairProse(report.pairs[1], report))).toMatch(/caught 50% .* rejected 2% of work labelled good/);
    const [panel] = report.panels;
    expect(panel.seats.map(({ balanced_accuracy }) => balanced_accuracy)).toEqual([expect.closeTo(0.5, 1), 0.74]);
    expect(buildPanelCosts(store.db, store.config(), report.window, NOW).get(panel.id).summary).toMatch(
      /catches 8\d% of bad work and rejects [67]\d% of good work\. Alone, its best member real catches 50%/,
    );
  });

  test("a checker with no good items, no bad ones or a handful of each is never ranked as perfect", () => {
    const store = labelledStore(20, 20, { modest: first(12, 4) });
    judge(store, "only bad", work(20, 0), () => true);
    judge(store, "only good", work(0, 20), () => false);
    judge(store, "lucky", work(2, 2), ({ bad }) => bad);
    judge(store, "unlabelled", work(20, 20, "other "), ({ bad }) => bad);
    const { checkers, summary } = compare(store);
    expect(
      checkers.map(({ checker, rank, balanced_accuracy, why_not }) => [checker, rank, balanced_accuracy, why_not]),
    ).toEqual([
      ["modest", 1, expect.closeTo(0.7), null],
      ["lucky", null, 1, "A rank needs 8 more bad proposals and 8 more good proposals with a label."],
      ["only bad", null, null, "A rank needs 10 more good proposals with a label."],
      ["only good", null, null, "A rank needs 10 more bad proposals with a label."],
      ["unlabelled", null, null, "None of its verdicts has a label."],
    ]);
    expect(summary).toMatch(/^Only modest can be ranked/);
  });

  test("it says where neighbours cannot be told apart, and where they saw other items", () => {
    const store = labelledStore(100, 100, { best: first(80, 5), close: first(78, 5), paired: first(70, 5) });
    const other = work(100, 100, "other ");
    label(store, other);
    judge(store, "elsewhere", other, first(62, 5));
    const { checkers, summary } = compare(store);
    // The same gap of eight faults tells two apart on the same items, and not on different ones.
    expect(checkers.map(({ next }) => next)).toEqual([
      { checker: "close", told_apart: false, same_items: true },
      { checker: "paired", told_apart: true, same_items: true },
      { checker: "elsewhere", told_apart: false, same_items: false },
      null,
    ]);
    expect(summary).toContain("It cannot be told apart from close. Not all of them saw the same items");
  });

  test("a replaced model is not today's checker", () => {
    const store = labelledStore(0, 0, {});
    const [before, after] = [work(50, 50, "old "), work(50, 50, "new ")];
    label(store, [...before, ...after]);
    judge(store, "swapped", before, first(50, 0), { checker_model: "large" });
    judge(store, "swapped", after, first(10, 0), { checker_model: "small", at: START + 10 * DAY });
    judge(store, "steady", after, first(25, 0), { at: START + 10 * DAY });
    expect(compare(store).checkers).toMatchObject([
      { checker: "steady" },
      { checker: "swapped", bad: 50, caught: 10, since: "2026-06-11", variants: ["large", "small"] },
    ]);
    expect(opened(store, { compared: "caught", checker: "swapped" }, NOW)).toBe(10);
  });

  test("labels and canaries are never added up", () => {
    const store = labelledStore(20, 20, { x: first(20, 0), y: first(10, 0) });
    sendCanaries(store, "x", work(30, 12, "canary "), first(3, 0));
    sendCanaries(store, "y", work(30, 12, "canary "), first(27, 0));
    expect(compare(store)).toMatchObject({
      source: "labels",
      sources: ["labels", "canaries"],
      checkers: [{ checker: "x", bad: 20 }, {}],
    });
    expect(compare(store, { source: "canaries", a: "x", b: "y" })).toMatchObject({
      checkers: [{ checker: "y", bad: 30, caught: 27 }, {}],
      versus: { bad: { only_a: 0, only_b: 24 }, better: "b" },
    });
  });

  test("one library sent for three makers is no more certain than for one", () => {
    const [once, thrice] = [["m"], ["m", "n", "o"]].map((makers) => {
      const store = tempStore();
      for (const maker of makers) {
        sendCanaries(store, "x", work(20, 10), first(15, 1), { maker });
        sendCanaries(store, "y", work(20, 10), first(12, 1), { maker });
      }
      return compare(store, { a: "x", b: "y" });
    });
    expect(thrice.checkers[0]).toMatchObject({ bad: 60, catch: once.checkers[0].catch });
    expect(thrice.versus).toMatchObject({ bad: { only_a: 9, p_value: expect.closeTo(0.25) }, better: null });
  });

  test("makers with few labels each give an estimate together, and a maker with none changes nothing", () => {
    const store = tempStore();
    for (const maker of ["m", "n", "o", "p"]) {
      // It rejects 20 of 40 bad and 20 of 360 good. One in five rejections has a label, and one in twenty approvals.
      const items = work(40, 360, maker);
      const rejects = first(20, 20);
      judge(store, "judge", items, rejects, { maker });
      label(
        store,
        items.filter((item) => item.n % (rejects(item) ? 5 : 20) === 0),
      );
    }
    judge(store, "judge", work(300, 300, "unseen"), () => true, { maker: "unseen" });
    expect(reportOf(store, {}, NOW).pairs.map(({ labels }) => labels.catch)).toEqual(Array(5).fill(null));
    expect(compare(store).checkers).toMatchObject([
      { rank: 1, caught: 16, bad: 20, weighted: true, catch: { rate: expect.closeTo(0.5) } },
    ]);
  });
});

describe("items left undecided", () => {
  const hardFaults = (item) => (item.bad && item.n >= 60 ? "error" : first(59, 2)(item));
  const goodWork = (item) => (!item.bad && item.n >= 60 ? "error" : first(99, 2)(item));
  const old = ({ bad, n }) => (bad ? n % 5 > 0 : n >= 95);
  const offerOf = (store, checker) => buildSuggestion(store.db, store.config(), { maker: "m", checker }, NOW);

  test.each([
    ["labels", "bad", hardFaults, { bad: 60, caught: 59, good: 100 }],
    ["labels", "good", goodWork, { bad: 100, caught: 99, good: 60 }],
    ["canaries", "bad", hardFaults, { bad: 60, caught: 59, good: 100 }],
    ["canaries", "good", goodWork, { bad: 100, caught: 99, good: 60 }],
  ])("by %s, errors on %s work win no rank, test or seat", (source, truth, erratic, decided) => {
    const judges = { erratic, old, other: ({ bad, n }) => (bad ? n % 5 !== 1 : n >= 90 && n < 95) };
    const store = source === "labels" ? labelledStore(100, 100, judges) : tempStore();
    if (source === "canaries")
      for (const [checker, rejects] of Object.entries(judges)) sendCanaries(store, checker, work(100, 100), rejects);
    const { checkers, versus, panels } = compare(store, { a: "erratic", b: "old" });
    const compared = `undecided_${truth}`;
    expect(checkers[2]).toMatchObject({
      checker: "erratic",
      ...decided,
      [compared]: 40,
      at_worst: { balanced_accuracy: expect.closeTo(0.785) },
    });
    expect(checkers[2].balanced_accuracy).toBeGreaterThan(0.97);
    expect(versus).toMatchObject({ [truth]: { shared: 60 }, at_worst: { sides: ["a"], [truth]: { shared: 100 } } });
    expect(versus.better).not.toBe("a");
    expect(versus.summary).toContain(`counts against erratic the 40 ${truth} items`);
    expect(panels.find(({ chosen }) => chosen).checkers).toEqual(["old", "other"]);
    for (const panel of panels) expect(panel.alone.checker).not.toBe("erratic");
    for (const versus of [undefined, "old"])
      expect(opened(store, { compared, scored_on: source, checker: "erratic", versus }, NOW)).toBe(40);
    // Clopper-Pearson: 59 of 100 starts at 48.7%.
    if (truth === "bad") expect(offerOf(store, "erratic").catch_rate).toMatchObject({ claim: 0.48, undecided: 40 });
  });

  test("a seat that saw only the easy work does not hide them in a panel", () => {
    const store = labelledStore(100, 100, { erratic: hardFaults, old });
    judge(store, "easy", work(60, 100), first(55, 0));
    const seatings = compare(store).panels.map(({ checkers }) => checkers.join());
    expect(seatings.length).toBeGreaterThan(0);
    expect(seatings.filter((seats) => seats.startsWith("easy,erratic"))).toEqual([]);
  });

  test("a few errors are shown and change no rank, and an error that a retry decided is none", () => {
    const store = labelledStore(100, 100, { old, flaky: (item) => (item.n >= 95 ? "error" : first(78, 5)(item)) });
    judge(store, "old", work(50, 0), () => "error", { at: START - 1 });
    expect(compare(store).checkers).toMatchObject([
      { checker: "flaky", undecided_bad: 5, undecided_good: 5, at_worst: null },
      { checker: "old", undecided_bad: 0 },
    ]);
  });

  test("a segment, a version and a declared panel show theirs, by the label in force", () => {
    const store = labelledStore(100, 100, { old }, "panels: { board: { seats: [old, new], needs: 2 } }");
    const hard = ({ bad, n }) => bad && n >= 60;
    for (const isHard of [true, false]) {
      const items = work(100, 100).filter((item) => hard(item) === isHard);
      judge(store, "new", items, hardFaults, { tags: { d: isHard ? "hard" : "easy" }, checker_version: "v1" });
    }
    append(store.db, [labelEvent.create(START + 1, { proposal: "bad-99", truth: "good" })]);
    const { checkers, versus } = compare(store, { by: "d", a: "new@v1", b: "old" });
    const rowOf = (name) => checkers.find(({ checker }) => checker === name);
    const counts = { undecided_bad: 39, undecided_good: 1 };
    expect(rowOf("new").segments.find(({ value }) => value === "hard")).toMatchObject({ bad: 0, ...counts });
    expect(versus.undecided.a).toEqual(counts);
    expect(rowOf("board")).toMatchObject({ undecided_bad: 8 });
    expect(opened(store, { compared: "undecided_bad", checker: "new", tag: "d", tag_value: "hard" }, NOW)).toBe(39);
  });

  test("they count against an estimate from spot checks too", () => {
    const store = tempStore();
    const items = work(200, 800);
    const rejects = (item) => (item.bad && item.n >= 100 ? "error" : first(80, 40)(item));
    judge(store, "judge", items, rejects);
    label(
      store,
      items.filter(({ n }) => n % 4 === 0),
    );
    expect(compare(store).checkers).toMatchObject([
      { weighted: true, catch: { rate: expect.closeTo(0.8) }, at_worst: { catch: { rate: expect.closeTo(0.4) } } },
    ]);
    expect(offerOf(store, "judge").catch_rate.claim).toBeLessThan(0.4);
  });
});

describe("a later version that only judged the same proposals again", () => {
  test.each(["checker_version", "checker_model"])("is not credited with the earlier %s's figures", (field) => {
    const store = labelledStore(100, 100, { steady: first(70, 5) });
    judge(store, "judge", work(100, 100), first(90, 5), { [field]: "v1" });
    expect(compare(store).suggested_claims.map(({ claims }) => claims)).not.toContain(null);
    judge(store, "judge", work(100, 100), first(40, 5), { [field]: "v2", at: START + DAY });
    const { checkers, summary, suggested_claims, versus } = compare(store, { by: field, a: "judge", b: "steady" });
    expect(checkers[0]).toMatchObject({ caught: 90, measured: ["v1"], unmeasured: "v2" });
    expect(summary).toMatch(/^judge@v1 ranks first.* before v2/);
    expect(versus.summary).toContain("before v2");
    expect(rankNote(checkers[0])).toMatch(/^Counts only v1\./);
    expect(checkers[0].segments).toMatchObject([
      { value: "v2", caught: 40, rerun: true },
      { value: "v1", caught: 90, rerun: false },
    ]);
    expect(opened(store, { compared: "caught", checker: "judge@v2", tag: field, tag_value: "v2" }, NOW)).toBe(40);
    const offer = suggested_claims.find(({ checker }) => checker === "judge");
    expect(offer).toMatchObject({ claims: null, catch_rate: null, next: [{ text: expect.stringContaining("v2") }] });
    expect(buildSuggestion(store.db, store.config(), offer, NOW)).toEqual(offer);
    expect(() => comparisonWithMisses(store.db, store.config(), { a: "judge@v2" }, NOW)).toThrow(
      "judge@v2 is one model or version of judge",
    );
  });

  test("versions that run side by side are measured together", () => {
    const store = labelledStore(100, 100, {});
    for (const turn of [0, 1, 2, 3]) {
      const items = work(100, 100).filter(({ n }) => n % 4 === turn);
      judge(store, "judge", items, first(90, 5), { checker_version: `v${turn % 2}`, at: START + turn });
    }
    const { checkers, suggested_claims } = compare(store);
    expect(rankNote(checkers[0])).toBe("Counts v0, v1 as one.");
    expect(suggested_claims[0].catch_rate.claim).toBe(0.82);
  });
});

test("the headline does not crown a checker that loses on shared items, even to one far down", () => {
  const store = labelledStore(200, 200, { thorough: first(110, 0) });
  judge(store, "easy", work(100, 100), first(85, 5));
  judge(store, "between", work(100, 100), first(80, 5));
  const { checkers, summary } = compare(store);
  expect(checkers.map(({ checker, loses_to }) => [checker, loses_to?.checker])).toEqual([
    ["easy", "thorough"],
    ["between", "thorough"],
    ["thorough", undefined],
  ]);
  expect(summary).toMatch(/^easy has the highest score, but thorough is better .* 100% against 90%\./);
});

test("a panel that does not beat chance is not called the best", () => {
  const store = labelledStore(100, 100, { stamp: () => false, coin: ({ n }) => n % 2 === 0 });
  expect(panelsSummary(compare(store))).toMatch(/^No panel is advised/);
});

describe("spot checks", () => {
  test("each checker has the rates that Pairs and Panels give it", () => {
    const store = tempStore();
    const { pairs, panels } = twelveWeeksOfSpotChecks(store, 1, 300);
    const { checkers } = compare(store);
    expect(checkers.map(({ checker }) => checker).sort()).toEqual(Object.keys(JUDGES).sort());
    for (const row of checkers) {
      const { catch: caught, false_rejection } = pairs.find(({ checker }) => checker === row.checker).current.labels;
      expect(row).toMatchObject({ weighted: true, catch: caught, false_rejection });
      expect(panels[0].seats).toContainEqual(
        expect.objectContaining({ checker: row.checker, catch: caught, false_rejection }),
      );
    }
  });

  /** Two judges that are equally good and miss different faults. Every rejection by the old one has a label, and a tenth of the rest. */
  function labelledByOld({ runOn }) {
    const store = tempStore();
    const items = work(300, 1700);
    const old = ({ bad, n }) => (bad ? n < 150 : n < 50);
    const sampled = items.filter((item) => old(item) || item.n % 10 === 0);
    label(store, sampled);
    judge(store, "old", items, old);
    judge(store, "new", runOn === "all" ? items : sampled, ({ bad, n }) => (bad ? n >= 100 && n < 250 : n >= 1650));
    return store;
  }

  test.each(["all", "labelled"])(
    "labels picked by one judge do not favour it, with the other run on %s work",
    (runOn) => {
      const store = labelledByOld({ runOn });
      const { versus, checkers } = compare(store, { a: "old", b: "new" });
      expect(versus).toMatchObject({
        weighted: true,
        better: null,
        bad: { only_a: 100, only_b: 10, weighted_p_value: 1, stricter: null },
        scores: { a: { catch: { rate: expect.closeTo(0.5) } }, b: { catch: { rate: expect.closeTo(0.5) } } },
      });
      expect(versus.bad.p_value).toBeLessThan(1e-10);
      expect(checkers.find(({ checker }) => checker === "old").catch.rate).toBeCloseTo(0.5);
      expect(checkers[0].next.told_apart).toBe(false);
    },
  );

  test("with labels on one judge's rejections alone, there is no test", () => {
    const store = tempStore();
    const items = work(100, 400);
    label(store, items.filter(first(50, 20)));
    judge(store, "old", items, first(50, 20));
    judge(store, "new", items, ({ bad, n }) => bad && n >= 30);
    expect(compare(store, { a: "old", b: "new" }).versus).toMatchObject({
      better: null,
      bad: { only_a: 30, only_b: 0, weighted_p_value: null, stricter: null },
      summary: expect.stringContaining("too few labels for a test"),
    });
  });
});

describe("A against B", () => {
  test("it counts only what both decided, and gives the items that flipped with both reasons", () => {
    const store = labelledStore(40, 40, { old: first(30, 2) });
    judge(store, "new", work(35, 40), ({ bad, n }) => bad && n >= 9 && n < 31);
    const { versus } = compare(store, { a: "old", b: "new" });
    expect(versus).toMatchObject({
      bad: { shared: 35, only_a: 9, only_b: 1, p_value: expect.closeTo(0.021484375, 9), stricter: "a" },
      good: { shared: 40, only_a: 2, only_b: 0, p_value: expect.closeTo(0.5), stricter: null },
      better: null,
    });
    expect(versus.summary).toContain("9 were caught only by old and 1 only by new: old catches more (p = 0.021).");
    expect(versus.flipped).toHaveLength(12);
    expect(versus.flipped.find(({ rejected_by }) => rejected_by === "b")).toMatchObject({
      item: "bad-30",
      truth: "bad",
      content: "Work bad-30",
      a: { reason: "old says approve" },
      b: { reason: "new says reject" },
    });
  });

  test.each([
    ["checker_version", 0],
    ["checker_model", 5],
  ])("two of one checker's %s are compared, though the report counts only the first verdict", (field, daysLater) => {
    const store = labelledStore(40, 40, {});
    judge(store, "a@b.example", work(40, 40), first(20, 5), { [field]: "one" });
    judge(store, "a@b.example", work(40, 40), first(32, 1), { [field]: "two", at: START + daysLater * DAY });
    const [a, b] = ["a@b.example@one", "a@b.example@two"];
    expect(compare(store, { a, b }).versus).toMatchObject({
      bad: { shared: 40, only_a: 0, only_b: 12 },
      good: { shared: 40, only_a: 4, only_b: 0 },
      better: "b",
    });
    expect(opened(store, { compared: "caught", checker: b, versus: a, flipped: "true" }, NOW)).toBe(12);
  });

  test("two versions in the config are compared on the canaries that each was sent", () => {
    const store = tempStore();
    for (const [index, version] of ["v1", "v2"].entries()) {
      const at = START + 10 * index * DAY;
      writeConfig(store, { parties: { judge: { version } } }, at);
      sendCanaries(store, "judge", work(20, 10), first(18 - 10 * index, 0), { at: at + 1, checker_version: version });
    }
    expect(compare(store, { a: "judge@v1", b: "judge@v2" })).toMatchObject({
      source: "canaries",
      checkers: [{ caught: 8, variants: ["v1", "v2"] }],
      versus: { bad: { only_a: 10, only_b: 0 }, better: "a" },
    });
  });

  test("catching more is not being better, where no good item is shared", () => {
    const store = labelledStore(40, 0, { everything: () => true, real: first(20, 0) });
    expect(compare(store, { a: "everything", b: "real" }).versus).toMatchObject({
      better: null,
      summary: expect.stringMatching(/^They share too few items.* They share no good item\.$/),
    });
  });

  test.each([
    [{ b: "x" }, "Name both checkers"],
    [{ a: "x", b: "x" }, "Both sides are x"],
    [{ a: "x", b: "z" }, 'No checker is called "z". There are: x, y.'],
    [{ a: "x", b: "y@2" }, 'y has had no model or version "2"'],
    [{ maker: "nobody" }, 'No maker is called "nobody". There are: m.'],
  ])("%j is refused", (asked, message) => {
    expect(() => compare(labelledStore(1, 1, { x: first(1, 0), y: first(0, 0) }), asked)).toThrow(message);
  });
});

describe("the best panels", () => {
  test("two that miss different faults are chosen over two strong copies, with their cost", () => {
    const store = labelledStore(200, 400, {
      strong: first(140, 20),
      copy: first(138, 20),
      other: ({ bad, n }) => (bad ? n >= 130 : n >= 380),
    });
    const { panels } = compare(store);
    expect(panels.map(panelKind).sort()).toEqual(["1-of-2", "1-of-3", "2-of-2", "2-of-3", "3-of-3"]);
    const chosen = panels.find((panel) => panel.chosen);
    expect(chosen).toMatchObject({
      checkers: expect.arrayContaining(["other"]),
      needs: 2,
      catch: { rate: 1 },
      told_apart: true,
    });
    expect(chosen.checkers).toHaveLength(2);
    expect(chosen.false_rejection.rate).toBeGreaterThan(chosen.alone.false_rejection.rate);
    expect(Math.abs(chosen.bad + chosen.good - 300)).toBeLessThan(40);
  });

  test("the best of many panels of guessers is reported at chance", () => {
    const scores = [1, 2, 3, 4, 5, 6].flatMap((seed) => {
      const random = seededRandom(seed);
      const judges = Array.from({ length: 10 }, (_, n) => [`coin ${n}`, atRates(0.5, 0.5, random)]);
      return compare(labelledStore(40, 40, Object.fromEntries(judges))).panels.map((panel) => panel.balanced_accuracy);
    });
    expect(scores).toHaveLength(30);
    // Scored on the half that chose them, they would average over 60%.
    expect(Math.abs(scores.reduce((sum, score) => sum + score) / 30 - 0.5)).toBeLessThan(0.04);
  });

  test("of more checkers than are tried in threes, the good ones are still seated", () => {
    const idle = Array.from({ length: 33 }, (_, n) => [`idle ${n}`, first(0, 0)]);
    const judges = { ...Object.fromEntries(idle), x: first(20, 0), y: ({ bad, n }) => bad && n >= 20 };
    expect(
      compare(labelledStore(40, 40, judges))
        .panels.find(({ chosen }) => chosen)
        .checkers.sort(),
    ).toEqual(["x", "y"]);
  });
});

test("every count opens exactly its events", () => {
  const random = seededRandom(3);
  const judges = { x: atRates(0.8, 0.2, random), y: atRates(0.6, 0.1, random), z: atRates(0.5, 0.3, random) };
  const store = labelledStore(50, 60, judges, "panels: { board: { seats: [x, y, z], needs: 2 } }");
  for (const [checker, rejects] of Object.entries(judges)) sendCanaries(store, checker, work(40, 40, "c"), rejects);
  for (const scored_on of ["labels", "canaries"]) {
    const { checkers, panels, versus, window } = compare(store, { source: scored_on, a: "x", b: "y" });
    expect(panels).toHaveLength(5);
    const scores = [
      ...checkers.map((row) => [row, { checker: row.checker }]),
      ...panels.map((panel) => [panel, { best_panel: panelKind(panel) }]),
      [panels[0].alone, { best_panel: panelKind(panels[0]), checker: panels[0].alone.checker }],
      [versus.scores.b, { checker: "y", versus: "x" }],
      [
        { caught: versus.bad.only_b, false_rejections: versus.good.only_b },
        { checker: "y", versus: "x", flipped: "true" },
      ],
    ];
    for (const [score, filter] of scores) {
      for (const compared of ["bad", "caught", "good", "false_rejections"].filter((count) => count in score))
        expect(opened(store, { ...window, ...filter, scored_on, compared }, NOW), compared).toBe(score[compared]);
    }
  }
  const { sample_window } = compare(store);
  for (const [panel, cost] of buildPanelCosts(store.db, store.config(), sample_window, NOW)) {
    for (const joint of ["good", "rejected_by_any"])
      expect(opened(store, { ...sample_window, panel, joint }, NOW)).toBe(cost[joint]);
  }
});

describe("what to use instead of a checker", () => {
  const instead = (store, a = "old") => compare(store, { a }).replacement;
  const catches = (most) => (item) => item.bad && item.n < most;
  const items = work(100, 200);
  function storeWithOld(config = "") {
    const store = tempStore(config);
    label(store, items);
    judge(store, "old", items, catches(30));
    return store;
  }

  test("is the one that gains most on the same work, not the one that ranks first on easier work", () => {
    const store = storeWithOld();
    const easy = work(50, 50, "easy-");
    label(store, easy);
    judge(store, "lucky", easy, ({ bad }) => bad);
    judge(store, "fair", items, catches(60));
    judge(store, "good", items, catches(90));
    expect(compare(store).checkers[0].checker).toBe("lucky");
    expect(instead(store)).toMatchObject({ instead: "good", answer: "Use good instead of old.", next: null });
    expect(instead(store).why).toContain("On the same 100 bad and 200 good proposals, good catches 90% of bad work");
    expect(instead(store).why).toContain("95% against 65%");
    expect(instead(store, "good")).toMatchObject({ instead: null, rival: { name: "fair" } });
  });

  test.each([
    ["is hardly different", catches(31)],
    ["catches more only by rejecting everything", () => true],
    ["fails to answer whatever it would get wrong", (item) => (item.bad && item.n >= 30 ? "error" : item.bad)],
  ])("is not one that %s", (_name, rejects) => {
    const store = storeWithOld();
    judge(store, "other", items, rejects);
    expect(instead(store)).toMatchObject({ instead: null, answer: "No other checker is shown to do better than old." });
  });

  test("is unknown where no other has judged that work, or too little of it", () => {
    const store = storeWithOld();
    judge(store, "elsewhere", items, ({ bad }) => bad, { maker: "another" });
    expect(instead(store).answer).toBe("No other checker has been tried on the work that old judges.");
    expect(instead(store).next.text).toContain("run it on the same proposals");
    judge(store, "new", work(9, 200), ({ bad }) => bad);
    expect(instead(store).answer).toBe("Too little is known to name a replacement for old.");
  });

  const CLAIMED = "defaults: { claims: { error_rate: 0.1, catch_rate: 0.8 } }";
  const lately = { at: NOW - DAY };
  const ownModel = { maker_model: "gpt-5", checker_model: "gpt-5" };

  test.each([
    ["has the maker's name", "m", catches(100), lately],
    ["is the maker's model", "twin", catches(100), { ...lately, ...ownModel }],
    ["was the maker's model when it last ran", "twin", catches(100), ownModel],
    ["is the maker's model, though its state says worse", "twin", catches(65), { ...lately, ...ownModel }],
  ])("is never one that %s", (_name, name, rejects, data) => {
    const store = storeWithOld(CLAIMED);
    judge(store, name, items, rejects, data);
    expect(instead(store)).toMatchObject({ instead: null, rival: { name } });
    expect(instead(store).why).toContain(`But ${name} is not independent.`);
    judge(store, "fine", items, catches(90), lately);
    expect(instead(store).answer).toBe("Use fine instead of old.");
  });

  test("is never its own rerun on the maker's model", () => {
    const store = tempStore();
    label(store, items);
    judge(store, "old", items, catches(30), { ...ownModel, checker_model: "claude-haiku" });
    judge(store, "old", items, catches(90), { ...lately, ...ownModel });
    expect(instead(store)).toMatchObject({
      instead: null,
      why: expect.stringContaining("old@gpt-5 is not independent"),
    });
  });

  test("is a failing one only in place of another, and only where none does better without failing", () => {
    const store = storeWithOld(CLAIMED);
    judge(store, "lax", items, catches(70), lately);
    expect(instead(store).instead).toBe("lax");
    expect(instead(store).why).toContain("But lax falls short too: it catches less than claimed.");
    judge(store, "strict", items, ({ bad, n }) => n < (bad ? 90 : 80), lately);
    expect(instead(store).instead).toBe("strict");
    expect(instead(store, "strict")).toMatchObject({
      instead: null,
      answer: "No checker that scores better than strict is fit to replace it.",
    });
  });

  test("may be one that has stopped, with a caution where its evidence is old", () => {
    const store = storeWithOld(CLAIMED);
    judge(store, "retired", items, catches(90), { at: NOW - 60 * DAY });
    expect(instead(store)).toMatchObject({ instead: "retired", why: expect.stringContaining("on retired is old") });
    judge(store, "new", items, catches(100), lately);
    expect(instead(store)).toMatchObject({ instead: "new", why: expect.not.stringContaining("is old") });
  });

  test.each([
    ["a model", { checker_model: "claude-opus-4" }, { checker_model: "claude-haiku" }, "claude-opus-4"],
    ["the maker's model", { checker_model: "gpt-5" }, { checker_model: "claude-haiku" }, undefined],
    [
      "a version that ran the maker's model",
      { checker_model: "gpt-5", checker_version: "v1" },
      { checker_model: "gpt-5", checker_version: "v2" },
      undefined,
    ],
  ])("agrees with the pair's page on going back to %s", (_name, first, second, target) => {
    const store = tempStore(CLAIMED);
    const later = work(100, 200, "later-");
    label(store, [...items, ...later]);
    judge(store, "old", items, catches(95), { maker_model: "gpt-5", ...first });
    judge(store, "old", later, catches(40), { maker_model: "gpt-5", ...second, ...lately });
    const named = (advice) => /going back to ([^,.]+)/.exec(advice ?? "")?.[1];
    const [pair] = reportOf(store, {}, NOW).pairs;
    expect([named(instead(store).answer), named(goBackSentence(pair))]).toEqual([target, target]);
  });

  test("points to an earlier version that did better on other work, but does not call that a test", () => {
    const store = tempStore();
    const later = work(100, 200, "later-");
    label(store, [...items, ...later]);
    judge(store, "old", items, catches(90), { checker_version: "v1" });
    judge(store, "old", later, catches(10), { checker_version: "v2", at: START + 10 * DAY });
    expect(instead(store)).toMatchObject({ instead: null, answer: "Try going back to v1." });
    expect(instead(store).why).toMatch(/now, old catches 10%.*As v1 it catches 90%.*on other proposals/);
  });
});
