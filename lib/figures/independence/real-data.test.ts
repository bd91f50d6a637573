import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { sumOf } from "@/lib/base/collections";
import { pooledPairs } from "@/lib/figures/pairs/pooling";
import { labelEvent, verdictEvent } from "@/lib/model/events/verdicts";
import { append } from "@/lib/store/ledger/append";
import { retract } from "@/lib/store/ledger/retract";
import { drawProposals } from "@/lib/store/queries/spot-checks";
import { idsOf } from "@/lib/store/queries/streams";
import { hasRealData, REAL_DATA } from "@/test/real-data";
import { opened } from "@/test/support/evidence";
import { reportOf, tempStore } from "@/test/support/store";

const AT = Date.parse("2026-06-01T09:00:00Z");

const read = (file) => readFileSync(path.join(REAL_DATA, file), "utf8");
const rowsOf = (file) => read(file).trim().split("\n").map(JSON.parse);
const verdictOf = ({ at, ...data }) => verdictEvent.create(at ? Date.parse(at) : AT, data);
const labelOf = (data) => labelEvent.create(AT, data);

describe.skipIf(!hasRealData)("on real logs (skipped without DISSENT_REAL_DATA)", () => {
  test("beyond-consensus: the judges' joint misses, and the model axis from names alone", () => {
    const store = tempStore(read("beyond-consensus/dissent.yaml"));
    append(store.db, rowsOf("beyond-consensus/verdicts.jsonl").map(verdictOf));
    append(store.db, rowsOf("beyond-consensus/labels.jsonl").map(labelOf));
    const { panels, pairs, sample_window } = reportOf(store);

    expect(panels).toMatchObject([{ bad: 367, missed_by_all: 100, seats: { length: 14 } }]);
    expect(panels[0].expected).toBeCloseTo(8.3, 1);
    expect(opened(store, { panel: panels[0].id, joint: "missed_by_all", ...sample_window })).toBe(100);

    const vendor = (name) => /^[a-z]+/.exec(name)[0];
    const expected = ({ maker, checker }) => (maker === checker ? 0 : vendor(maker) === vendor(checker) ? 1 : 2);
    const levels = pairs.map(({ independence }) => independence.axes.model.level);
    expect(levels).toEqual(pairs.map(expected));
    expect([levels.length, levels.filter((level) => level === 0).length]).toEqual([84, 6]);
  });

  test.each([
    ["pooled", () => read("gerrit/dissent.yaml")],
    ["as raw pairs", () => ""],
  ])("gerrit, %s: 560 votes on the voter's own change", (_name, config) => {
    const store = tempStore(config());
    append(store.db, rowsOf("gerrit/verdicts.jsonl").map(verdictOf));
    const findings = reportOf(store).findings.filter(({ kind }) => kind === "self_review");
    expect(sumOf(findings, ({ count }) => count)).toBe(560);
    expect(sumOf(findings, ({ evidence }) => opened(store, evidence))).toBe(560);
  });

  test("beyond-consensus: with a fifth of approvals labelled, the estimate centres on the truth and the plain ratio does not", () => {
    const truths = new Map(rowsOf("beyond-consensus/labels.jsonl").map((label) => [label.proposal, label]));
    const log = rowsOf("beyond-consensus/verdicts.jsonl").filter(
      ({ maker, checker, proposal }) => maker === "gpt-4o" && checker === "gpt-4o" && truths.has(proposal),
    );
    const store = tempStore();
    append(store.db, log.map(verdictOf));
    const labelled = (rows, name) => {
      append(
        store.db,
        rows.map(({ proposal }) => labelOf(truths.get(proposal))),
        { import: name },
      );
      const { labels } = reportOf(store).pairs[0];
      retract(store.db, { import: name, reason: "next draw" }, AT);
      return labels;
    };
    const truth = labelled(log, "all").catch.rate;

    const streams = idsOf(pooledPairs(store.db, store.config())[0].streams);
    const approvals = { stratum: "approved", streams, panel: null, start: AT, end: AT + 1 };
    const fifth = Math.round(log.filter(({ verdict }) => verdict === "approve").length / 5);
    const disagreements = log.filter(({ verdict }) => verdict === "reject");
    const draws = Array.from({ length: 61 }, (_, seed) =>
      labelled([...disagreements, ...drawProposals(store.db, approvals, `${seed}`, fifth)], `draw-${seed}`),
    );
    const median = (values) => values.sort((a, b) => a - b)[30];
    expect(Math.abs(median(draws.map((labels) => labels.catch.rate)) - truth)).toBeLessThan(0.02);
    expect(median(draws.map(({ caught, bad }) => caught / bad)) - truth).toBeGreaterThan(0.2);
    expect(draws.filter((labels) => labels.catch.low <= truth && truth <= labels.catch.high).length).toBeGreaterThan(
      54,
    );
  });
});
