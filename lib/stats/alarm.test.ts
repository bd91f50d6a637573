import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { hasRealData, REAL_DATA } from "@/test/real-data";
import vectors from "@/test/vectors/alarm.json";
import { Alarm, daysToDetect, runAlarm } from "./alarm";
import { DropAlarm, runDropAlarm } from "./drop-alarm";
import { seededRandom } from "./random";

const daysOf = (counts, floor) => counts.map(([n, k], i) => ({ day: `d${i}`, n, k, floor }));

describe("runAlarm", () => {
  it.each(vectors)("matches the vector: $name", ({ kind, days, floor, open, began, v, ln_evidence }) => {
    const drop = kind === "usual" ? new DropAlarm() : undefined;
    const alarm = drop?.alarm ?? new Alarm({ independent: kind === "catch" });
    daysOf(days, floor).forEach((counts, i) => {
      const { allowance } = alarm;
      if (drop) drop.observe(counts);
      else alarm.observe(counts, floor);
      expect(alarm.state).toMatchObject({ open: open[i], began: began[i] === null ? null : `d${began[i]}` });
      if (v[i] !== null) expect(allowance).toBeCloseTo(v[i], 6);
      if (ln_evidence[i] !== null) expect(alarm.detector.logEvidence).toBeCloseTo(ln_evidence[i], 6);
    });
  });

  it("clears where the floor is lowered, and not where it is raised", () => {
    const breach = daysOf(Array(4).fill([1000, 0]), 0.04);
    const after = (floor) => runAlarm([...breach, { day: "later", n: 10, k: 0, floor }]).spans;
    expect(after(0.01)).toEqual([{ began: "d0", opened: "d3", cleared: "later" }]);
    expect(after(0.08)).toEqual([{ began: "d0", opened: "d3", cleared: null }]);
  });

  it("with no claims stays open however long the fall lasts, until the new rate is accepted", () => {
    const days = [...Array(30).fill([200, 20]), ...Array(500).fill([200, 2])].map(([n, k], i) => ({
      day: String(1000 + i),
      n,
      k,
    }));
    expect(runDropAlarm(days)).toMatchObject({ open: true, began: "1030" });
    expect(runDropAlarm(days, ["1100"])).toMatchObject({
      open: false,
      usual_rate: 0.01,
      spans: [{ cleared: "1100", accepted: true }],
    });
  });

  const runs = (...parts) =>
    parts
      .flatMap(([length, n, k]) => Array(length).fill({ n, k }))
      .map((counts, i) => ({ day: String(1000 + i), ...counts }));

  it("with no claims watches an accepted rate from the days that showed it", () => {
    const days = runs([40, 100, 20], [25, 100, 3], [60, 100, 0]);
    expect(runDropAlarm(days, ["1059"]).spans).toMatchObject([{ accepted: true }, { began: "1065", cleared: null }]);
  });

  it("with no claims does not take the end of an outage that failed closed for a drop", () => {
    expect(runDropAlarm(runs([40, 100, 4], [3, 1000, 1000], [60, 100, 4]))).toMatchObject({
      spans: [],
      usual_rate: 0.04,
    });
  });

  it("raises a false alarm in under 5% of years spent exactly at the floor", () => {
    const random = seededRandom("alarm");
    const day = () => [30, Array.from({ length: 30 }).filter(() => random() < 0.04).length];
    const years = Array.from({ length: 400 }, () => runAlarm(daysOf(Array.from({ length: 365 }, day), 0.04)));
    expect(years.filter(({ spans }) => spans.length > 0).length / years.length).toBeLessThan(0.05);
  });

  it.skipIf(!hasRealData)("finds the two breaches in the Gerrit votes (needs the real data)", () => {
    const lines = readFileSync(`${REAL_DATA}/gerrit/verdicts.jsonl`, "utf8").trim().split("\n");
    const votes = lines.map((line) => JSON.parse(line)).sort((a, b) => a.at.localeCompare(b.at));
    const seen = new Set();
    const days = new Map();
    for (const { proposal, maker, checker, verdict, at } of votes) {
      if (seen.has(`${proposal} ${maker} ${checker}`)) continue;
      seen.add(`${proposal} ${maker} ${checker}`);
      const day = at.slice(0, 10);
      const { n, k } = days.get(day) ?? { n: 0, k: 0 };
      days.set(day, { day, n: n + 1, k: k + Number(verdict === "reject"), floor: 0.1 });
    }
    expect(runAlarm([...days.values()]).spans).toEqual([
      { began: "2008-10-21", opened: "2009-05-30", cleared: "2010-03-31" },
      { began: "2019-05-03", opened: "2020-04-28", cleared: null },
    ]);
  });
});

describe("daysToDetect", () => {
  it.each([5, 30, 5000])("names the day on which the alarm opens at %d a day", (perDay) => {
    const { since } = runAlarm(daysOf(Array(100).fill([perDay, 0]), 0.04));
    expect(since).toBe(`d${daysToDetect({ floor: 0.04, perDay }) - 1}`);
  });

  it("takes twice as long at half a verdict a day, and for ever at none", () => {
    expect(daysToDetect({ floor: 0.04, perDay: 0.5 })).toBe(2 * daysToDetect({ floor: 0.04, perDay: 1 }));
    expect(daysToDetect({ floor: 0.04, perDay: 0 })).toBeNull();
  });
});
