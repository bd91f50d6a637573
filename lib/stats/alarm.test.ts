import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { hasRealData, REAL_DATA } from "@/test/real-data";
import vectors from "@/test/vectors/alarm.json";
import { daysToDetect, runAlarm } from "./alarm";
import { ChangeDetector } from "./change-detector";
import { seededRandom } from "./random";

const daysOf = (counts, floor) => counts.map(([n, k], i) => ({ day: `d${i}`, n, k, floor }));

describe("runAlarm", () => {
  it.each(vectors)("matches the vector: $name", ({ days, floor, open, ln_evidence }) => {
    const all = daysOf(days, floor);
    expect(all.map((_, i) => runAlarm(all.slice(0, i + 1)).open)).toEqual(open);

    const detector = new ChangeDetector();
    ln_evidence.forEach((expected, i) => {
      if (open[i - 1]) detector.reset();
      // Beyond e^±700 a double holds infinity or 0, which trips or restarts all the same.
      if (expected === null || Math.abs(expected) > 700) return;
      detector.observe(all[i].k, all[i].n, floor);
      expect(Math.log(detector.evidence)).toBeCloseTo(expected, 6);
    });
  });

  it("clears where the floor is lowered, and not where it is raised", () => {
    const breach = { day: "a", n: 1000, k: 0, floor: 0.04 };
    const after = (floor) => runAlarm([breach, { day: "b", n: 10, k: 0, floor }]);
    expect(after(0.01)).toEqual({ open: false, since: null, spans: [{ opened: "a", cleared: "b" }] });
    expect(after(0.08)).toEqual({ open: true, since: "a", spans: [{ opened: "a", cleared: null }] });
  });

  it("raises a false alarm in under 5% of years spent exactly at the floor", () => {
    const random = seededRandom("alarm");
    const day = () => [30, Array.from({ length: 30 }).filter(() => random() < 0.04).length];
    const years = Array.from({ length: 400 }, () => runAlarm(daysOf(Array.from({ length: 365 }, day), 0.04)));
    expect(years.filter(({ spans }) => spans.length > 0).length / years.length).toBeLessThan(0.05);
  });

  it.skipIf(!hasRealData)("finds the three breaches in the Gerrit votes (needs the real data)", () => {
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
      { opened: "2009-04-18", cleared: "2010-03-01" },
      { opened: "2017-05-26", cleared: "2018-05-24" },
      { opened: "2020-02-15", cleared: null },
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
