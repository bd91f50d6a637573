import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CAPS } from "@/lib/figures/independence/caps";
import { canaryEvent } from "@/lib/model/events/canaries";
import { gateEvent } from "@/lib/model/events/gate";
import { labelEvent, VERDICTS, verdictEvent } from "@/lib/model/events/verdicts";
import { append } from "@/lib/store/ledger/append";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { retract } from "@/lib/store/ledger/retract";
import { opened } from "@/test/support/evidence";
import { reportOf, tempStore, writeConfig } from "@/test/support/store";

const START = Date.parse("2026-06-01T09:00:00Z");
const WEEK = { from: "2026-06-01", to: "2026-06-07" };
const SEATS = ["a", "b", "c"];
const BOARD =
  "panels: { board: { seats: [a, b, c], needs: 2, guards: g, claims: { error_rate: 0.2, catch_rate: 0.5 } } }";
const WORDS = { y: "approve", n: "reject", e: "error" };

/** "yn-" is a's approval, b's rejection and nothing from c. */
const votes = (proposal, cast, seats = SEATS) =>
  [...cast].flatMap((letter, seat) =>
    letter === "-"
      ? []
      : verdictEvent.create(START + seat, { maker: "m", checker: seats[seat], proposal, verdict: WORDS[letter] }),
  );
const allowed = (proposal) =>
  gateEvent.create(START + 100, { gate: "g", decision: "allow", external: true, actor: "m", proposal });
const bad = (proposal) => labelEvent.create(START, { proposal, truth: "bad" });
const boardIn = (report) => report.pairs.find(({ checker }) => checker === "board");

describe("a declared panel", () => {
  test.each([
    ["yyy", []],
    ["nyy", []],
    ["yey", []],
    ["ynn", ["rejection_ignored"]],
    ["yn-", ["failed_open"]],
    ["y--", ["failed_open"]],
    ["yee", ["failed_open"]],
  ])("that needs two, and passes a proposal on %s, raises %j", (cast, expected) => {
    const store = tempStore(BOARD);
    append(store.db, [allowed("p"), ...votes("p", cast)]);
    const caps = reportOf(store, WEEK).findings.filter(({ kind }) => kind in CAPS);
    expect(caps.map(({ kind, subject }) => [kind, subject])).toEqual(expected.map((kind) => [kind, "m → board"]));
  });

  test("has its own counts, labels and floor, and each count opens its events", () => {
    const store = tempStore(BOARD);
    const outvoted = Array.from({ length: 200 }, (_, n) => votes(`p${n}`, ["nyy", "yny", "yyn"][n % 3]));
    append(store.db, [...outvoted.flat(), ...votes("q", "nny"), ...votes("r", "yne"), bad("q"), bad("p0")]);
    const report = reportOf(store, WEEK);
    expect(boardIn(report)).toMatchObject({
      status: "below",
      floor: 0.1,
      verdicts: { decided: 201, disagreed: 1, undecided: 1 },
      labels: { bad: 2, caught: 1 },
    });
    const counts = ["decided", "disagreed", "undecided", "caught", "missed"].map((counted) =>
      opened(store, { maker: "m", checker: "board", counted, ...WEEK }),
    );
    expect(counts).toEqual([201, 1, 1, 1, 1]);
  });

  test("follows the config: declared late, changed, moved to another zone, and dropped", () => {
    const store = tempStore();
    append(store.db, votes("p", "yny"));
    const under = (config, window = WEEK) => {
      writeConfig(store, config);
      return boardIn(reportOf(store, window))?.verdicts;
    };
    expect(under(BOARD)).toEqual({ decided: 1, disagreed: 0, undecided: 0 });
    expect(under(BOARD.replace("needs: 2", "needs: 3"))).toEqual({ decided: 1, disagreed: 1, undecided: 0 });
    expect(under(`timezone: Pacific/Honolulu\n${BOARD}`, { from: "2026-05-31", to: "2026-05-31" }).decided).toBe(1);
    expect(under("timezone: UTC")).toBeUndefined();
  });

  test("counts a seat once, however many names it votes under", () => {
    const store = tempStore(`${BOARD}\nparties: { a: { match: "a-*" } }`);
    append(store.db, votes("p", "yy", ["a-1", "a-2"]));
    expect(boardIn(reportOf(store, WEEK)).verdicts).toEqual({ decided: 0, disagreed: 0, undecided: 1 });
  });

  test("is no more independent than its weakest seat", () => {
    const parties = "m: { model: gpt-5 }, a: { model: gemini-2.5-pro }, b: { model: o3 }, c: { kind: human }";
    const store = tempStore(`${BOARD}\nparties: { ${parties} }`);
    const shared = { maker: "m", checker: "c", verdict: "approve", maker_context: "s", checker_context: "s" };
    append(store.db, [...votes("p", "yyy"), verdictEvent.create(START, shared)]);
    const { axes } = boardIn(reportOf(store, WEEK)).independence;
    expect([axes.model.level, axes.context.level]).toEqual([1, 0]);
  });

  test("gives the counts of a literal recount, whatever the arrival, after a retraction and after a rebuild", () => {
    const vote = fc.record({
      hour: fc.integer({ min: 0, max: 3 }),
      checker: fc.constantFrom(...SEATS, "other"),
      proposal: fc.constantFrom("p", "q", "r"),
      verdict: fc.constantFrom(...VERDICTS),
    });
    const eventOf = ({ hour, ...data }) => verdictEvent.create(START + hour * 36_000_000, { maker: "m", ...data });
    const recount = (log) => {
      const tallies = ["p", "q", "r"].flatMap((proposal) => {
        const cast = log.filter((one) => one.proposal === proposal && one.checker !== "other");
        const decided = cast.filter(({ verdict }) => ["approve", "reject", "revise"].includes(verdict));
        decided.sort((a, b) => a.hour - b.hour || (a.verdict === "approve") - (b.verdict === "approve"));
        const first = SEATS.flatMap((seat) => decided.find(({ checker }) => checker === seat) ?? []);
        const yes = first.filter(({ verdict }) => verdict === "approve").length;
        return cast.length > 0 ? { yes, no: first.length - yes } : [];
      });
      const decided = tallies.filter(({ yes, no }) => yes >= 2 || no >= 2).length;
      return { decided, disagreed: tallies.filter(({ no }) => no >= 2).length, undecided: tallies.length - decided };
    };
    const log = fc.array(vote, { minLength: 1, maxLength: 16, size: "max" });
    fc.assert(
      fc.property(log, log, (kept, wrong) => {
        const store = tempStore(`${BOARD}\npairs: [{ maker: m, checker: board }]`);
        const counts = () => boardIn(reportOf(store, WEEK)).verdicts;
        append(store.db, wrong.map(eventOf), { import: "wrong" });
        for (const one of kept) append(store.db, [eventOf(one)], { import: "kept" });
        expect(counts()).toEqual(recount([...kept, ...wrong]));
        retract(store.db, { import: "wrong", reason: "not ours" }, START);
        expect(counts()).toEqual(recount(kept));
        rebuild(store.db);
        expect(counts()).toEqual(recount(kept));
      }),
      { numRuns: 25 },
    );
  });
});

describe("joint misses", () => {
  const judged = (casts, seats = SEATS, prefix = "p") =>
    casts.flatMap((cast, n) => [...votes(`${prefix}${n}`, cast, seats), bad(`${prefix}${n}`)]);

  test("are found without a config, over the faults that every checker decided", () => {
    const store = tempStore();
    append(store.db, judged(["yyy", "yyy", "nyy", "nny", "yye"]));
    const { panels, sample_window } = reportOf(store, WEEK);
    expect(panels).toMatchObject([{ name: null, source: "labels", bad: 4, missed_by_all: 2 }]);
    const [panel] = panels;
    expect(panel.expected).toBeCloseTo(4 * 0.5 * 0.75 * 1);
    expect(panel.seats).toMatchObject([
      { checker: "a", missed: 2, caught_alone: 1 },
      { checker: "b", missed: 3, caught_alone: 0 },
      { checker: "c", missed: 4, caught_alone: 0 },
    ]);
    const count = (joint, checker) => opened(store, { panel: panel.id, joint, checker, ...sample_window });
    expect([count("bad"), count("missed_by_all"), count("missed", "b"), count("caught_alone", "a")]).toEqual([
      4, 2, 3, 1,
    ]);
  });

  test("copies of one checker count as one, and a stray verdict founds no panel", () => {
    const store = tempStore();
    append(store.db, [...judged(["yyy", "nnn", "yyy", "nnn"]), ...votes("p0", "y", ["stray"])]);
    const { panels } = reportOf(store, WEEK);
    expect(panels.map(({ seats }) => seats.length)).toEqual([3]);
    expect(panels[0].effective_checkers).toBeCloseTo(1);
  });

  test("checkers of different work are different panels", () => {
    const store = tempStore();
    append(store.db, [...judged(["yy", "ny"]), ...judged(["yn"], ["x", "z"], "q")]);
    const names = reportOf(store, WEEK).panels.map(({ seats }) => seats.map(({ checker }) => checker).join());
    expect(names).toEqual(["a,b", "x,z"]);
  });

  test("on canaries count each item once, and leave out the panel's own result", () => {
    const store = tempStore(BOARD);
    expect(reportOf(store, WEEK).panels).toMatchObject([{ name: "board", bad: 0, effective_checkers: null }]);
    const sent = (item, outcome, round) =>
      [...SEATS, "board"].map((checker) => {
        const data = {
          proposal: `${item}${round}`,
          item,
          truth: "bad",
          category: "x",
          via: "command",
          maker: "m",
          checker,
          outcome,
        };
        return canaryEvent.create(START + round, data);
      });
    append(store.db, [...sent("one", "reject", 1), ...sent("one", "approve", 0), ...sent("two", "reject", 0)]);
    expect(reportOf(store, WEEK).panels).toMatchObject([
      { name: "board", source: "canaries", bad: 2, missed_by_all: 1 },
    ]);
  });
});
