import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { canaryEvent } from "@/lib/model/events/canaries";
import { recordDecidedCanaries } from "@/lib/services/canaries/record-decided";
import { revealDueCanaries } from "@/lib/services/canaries/reveal/due";
import { startRun } from "@/lib/services/canaries/start-run";
import { append } from "@/lib/store/ledger/append";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { readEvents } from "@/lib/store/queries/events";
import { planted } from "@/lib/store/work/planted";
import { canaryConfig, PAIR } from "@/test/support/canaries";
import { canaryStore, pairIn } from "@/test/support/canary-store";
import { reportOf, writeConfig } from "@/test/support/store";
import { breakdownOf } from "./breakdown";
import { checkCommitments } from "./check-commitments";
import { claimState } from "./claim";
import { canaryEventSeqs } from "./evidence";

const START = Date.parse("2026-01-01T23:30:00Z");
const decided = (n, day, outcome, more = {}) => ({
  ...PAIR,
  at: START + day * DAY_MS,
  truth: n % 3 ? "bad" : "good",
  category: n % 2 ? "odd" : "even",
  content: `item ${n}`,
  outcome,
  ...more,
});

describe("canary figures", () => {
  it("equal a naive recount in any order of arrival, open their own events and survive a rebuild", () => {
    const outcome = fc.constantFrom("approve", "reject", "revise", "inconclusive", "unanswered", "unsent");
    const history = fc.uniqueArray(fc.tuple(fc.nat(11), fc.nat(150), outcome), {
      selector: ([, day]) => day,
      minLength: 8,
      maxLength: 40,
    });
    const property = fc.property(history, (rows) => {
      const store = canaryStore(canaryConfig({}));
      for (const row of rows) recordDecidedCanaries(store.db, [decided(...row)]);
      const window = { from: "2026-05-01", to: "2026-05-10" };
      const { sample_window } = reportOf(store, window);

      const inTime = rows.toSorted((a, b) => a[1] - b[1]);
      const verdicts = inTime.filter((row) => ["approve", "reject", "revise"].includes(row[2]));
      const isSampled = ([, day]) => day >= 40 && day <= 129;
      const trials = verdicts.filter((row) => verdicts.find(([n]) => n === row[0]) === row).filter(isSampled);
      const [bad, good] = [trials.filter(([n]) => n % 3), trials.filter(([n]) => n % 3 === 0)];
      const expected = {
        bad: bad.length,
        caught: bad.filter((row) => row[2] !== "approve").length,
        good: good.length,
        inconclusive: rows.filter(isSampled).filter((row) => row[2] === "inconclusive").length,
        unanswered: rows.filter(isSampled).filter((row) => row[2] === "unanswered").length,
      };
      const pair = pairIn(store, "judge", window);
      expect(pair.canaries).toMatchObject(expected);
      const seqs = (query) => canaryEventSeqs(store.db, store.config(), { ...PAIR, ...sample_window, ...query });
      for (const [canary, count] of Object.entries(expected)) expect(seqs({ canary })).toHaveLength(count);
      const { categories, periods } = breakdownOf(store.db, store.config(), pair, sample_window);
      for (const { category, bad } of categories)
        expect(seqs({ ...pair.current.scope.canaries, canary: "bad", category })).toHaveLength(bad);
      for (const { from, to, caught } of periods) expect(seqs({ canary: "caught", from, to })).toHaveLength(caught);
      rebuild(store.db);
      expect(pairIn(store, "judge", window)).toEqual(pair);
    });
    fc.assert(property, { seed: 4, numRuns: 15 });
  }, 60_000);

  it("follow the configured zone, and pool raw names", () => {
    const store = canaryStore(canaryConfig({}));
    recordDecidedCanaries(store.db, [decided(1, 0, "reject"), decided(2, 0, "reject", { maker: "drafter-2" })]);
    const badBy = (to) => pairIn(store, "judge", { from: "2025-12-01", to }).canaries.bad;
    writeConfig(store, canaryConfig({}, { parties: { drafter: { match: "drafter-*" } } }));
    expect(badBy("2026-01-01")).toBe(2);
    writeConfig(store, canaryConfig({}, { timezone: "Europe/Berlin" }));
    expect(badBy("2026-01-01")).toBe(0);
  });

  it("keep an earlier version's trials in the windows from before it changed", () => {
    const store = canaryStore(canaryConfig({}, { parties: { judge: { version: "new" } } }));
    recordDecidedCanaries(store.db, [decided(1, 0, "approve", { checker_version: "old" })]);
    expect(pairIn(store, "judge", { to: "2026-01-05" }).canaries).toMatchObject({ bad: 1, checker_version: "old" });
    expect(pairIn(store).canaries).toMatchObject({ bad: 0, checker_version: "new" });
  });
});

it.each([
  [0, 0, [], { state: "unsettled", more: expect.any(Number) }],
  [20, 20, Array(10).fill("approve"), { state: "holds" }],
  [20, 20, Array(9).fill("approve"), { state: "needs_decoys" }],
  [20, 20, [], { state: "needs_decoys" }],
  [20, 20, ["reject", "reject"], { state: "needs_decoys" }],
  [20, 5, ["approve"], { state: "fails" }],
])("a claim of 80%% with %i known-bad, %i caught and decoys %j", (bad, caught, decoys, expected) => {
  const store = canaryStore(canaryConfig({}));
  recordDecidedCanaries(store.db, [
    ...Array.from({ length: bad }, (_, n) => decided(n, 0, n < caught ? "reject" : "approve", { truth: "bad" })),
    ...decoys.map((outcome, n) => decided(100 + n, 0, outcome, { truth: "good" })),
  ]);
  expect(claimState(pairIn(store))).toEqual(expected);
});

describe("a perfect catch rate", () => {
  const many = (from, length, outcome, truth = "bad", day = 0) =>
    Array.from({ length }, (_, n) => decided(from + n, day, outcome, { truth }));
  function after(...batches) {
    const store = canaryStore(canaryConfig({}));
    recordDecidedCanaries(store.db, [...many(0, 25, "reject"), ...batches.flat()]);
    const report = reportOf(store, { to: "2026-01-10" });
    return { store, pair: report.pairs[0], finding: report.findings.find(({ kind }) => kind === "canary_undecided") };
  }

  it("corroborates nothing while the decoys are rejected too, however few", () => {
    expect(after(many(100, 10, "approve", "good")).pair.diagnosis).toBe("corroborated");
    expect(after(many(100, 10, "reject", "good")).pair.diagnosis).toBe("unsettled");
  });

  it.each(["inconclusive", "unanswered"])("corroborates nothing while the misses may be %s", (outcome) => {
    const { store, pair, finding } = after(many(100, 75, outcome), many(100, 75, outcome, "bad", 1));
    expect(pair).toMatchObject({ diagnosis: "unsettled", canaries: { bad: 25, undecided_bad: 75 } });
    expect(claimState(pair).state).toBe("needs_answers");
    expect(finding).toMatchObject({ count: 75, pages: true });
    expect(canaryEventSeqs(store.db, store.config(), finding.evidence)).toHaveLength(75);
  });

  it("stands after an outage whose canaries were decided at the next try, or that took only one", () => {
    const decoys = many(200, 10, "approve", "good");
    const retried = after(many(100, 75, "inconclusive"), many(100, 75, "reject", "bad", 1), decoys);
    for (const { pair, finding } of [retried, after(many(100, 1, "inconclusive"), decoys)]) {
      expect([pair.diagnosis, finding]).toEqual(["corroborated", undefined]);
    }
  });
});

describe("commitments", () => {
  const findingsAt = (store, now) => reportOf(store, {}, now).findings.map(({ kind }) => kind);

  it("expose a canary that was dropped, and not one that merely expired", () => {
    const store = canaryStore(canaryConfig({ via: { command: ["true"] } }));
    const now = Date.now();
    const { canaries } = startRun(store, { ...PAIR, count: 3 }, now);
    planted.remove(store.db, canaries[0].proposal);
    expect(findingsAt(store, now)).toEqual([]);
    revealDueCanaries(store, now + 2 * DAY_MS);
    expect(checkCommitments(store.db, now + 2 * DAY_MS)).toMatchObject({ revealed: 2, overdue: [{ missing: 1 }] });
    expect(findingsAt(store, now + 2 * DAY_MS)).toEqual(["canary_unrevealed"]);
  });

  it.each([[{}], [{ truth: "good" }], [{ salt: "invented" }]])(
    "expose a reveal that was repeated or altered: %j",
    (change) => {
      const store = canaryStore(canaryConfig({}));
      recordDecidedCanaries(store.db, [decided(1, 0, "approve")]);
      expect(findingsAt(store, Date.now())).toEqual([]);
      const [{ at, data }] = readEvents(store.db, canaryEvent);
      const [forged] = append(store.db, [canaryEvent.create(at, { ...data, ...change })]);
      expect(checkCommitments(store.db, Date.now()).unmatched).toEqual([forged.seq]);
      expect(findingsAt(store, Date.now())).toEqual(["canary_uncommitted"]);
    },
  );
});
