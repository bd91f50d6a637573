import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { hasRealData, REAL_DATA } from "@/test/real-data";
import { runAlarm } from "./alarm";
import { diagnose } from "./diagnosis";
import { labelCatch, plainStratum } from "./label-catch";
import { rate } from "./rate";
import { statusOf } from "./status";
import { trialsNeeded } from "./trials-needed";

const claims = { errorRate: 0.075, catchRate: 0.8 };
const floor = 0.06;
const healthy = { claims, floor, disagreement: rate(70, 1000), alarmOpen: false, catchAlarmOpen: false, evidence: [] };
const saw = (caught, bad, falseRejection = 0) => ({ bad, good: 50, catch: rate(caught, bad), falseRejection });

it.each([
  ["unclaimed", { claims: null, floor: null }],
  ["rubber_stamp", { alarmOpen: true, catchAlarmOpen: true }],
  ["indiscriminate", { evidence: [saw(50, 50, 1)] }],
  ["overclaimed", { evidence: [saw(48, 50), saw(20, 50)] }],
  ["maker_better_or_canaries_easy", { disagreement: rate(5, 1000), evidence: [saw(45, 50)] }],
  ["unexplained", { alarmOpen: true }],
  ["corroborated", { evidence: [saw(45, 50)] }],
  ["unsettled", { evidence: [saw(4, 5)] }],
])("diagnoses %s", (diagnosis, change) => {
  expect(diagnose({ ...healthy, ...change })).toBe(diagnosis);
});

it.each([
  [0, 0],
  [3, 3],
  [10, 7],
  [2, 1],
])("asks for the fewest trials that settle %d canaries with %d caught", (bad, caught) => {
  const more = trialsNeeded({ bad, caught, claimed: 0.8 });
  const pace = bad ? caught / bad : 0.8;
  const after = (m) => diagnose({ ...healthy, evidence: [saw(caught + Math.round(m * pace), bad + m)] });
  expect(after(more - 1)).toBe("unsettled");
  expect(after(more)).not.toBe("unsettled");
});

it.skipIf(!hasRealData)("classifies the 84 published Beyond Consensus pairs (needs the real data)", () => {
  const tally = {};
  const rows = parse(readFileSync(`${REAL_DATA}/beyond-consensus/published.csv`), { columns: true, cast: true });
  for (const { caught, missed, false_rejections: falseRejections, passed } of rows) {
    const disagreed = caught + falseRejections;
    const decided = disagreed + missed + passed;
    const alarmOpen = runAlarm([{ day: "2026-01-01", n: decided, k: disagreed, floor }]).open;
    const labels = labelCatch([
      plainStratum(true, disagreed, caught, falseRejections),
      plainStratum(false, decided - disagreed, missed, passed),
    ]);
    const evidence = [
      {
        bad: caught + missed,
        good: falseRejections + passed,
        catch: labels.catch,
        falseRejection: labels.false_rejection.rate,
      },
    ];
    const diagnosis = diagnose({ ...healthy, disagreement: rate(disagreed, decided), alarmOpen, evidence });
    for (const key of [statusOf({ floor, decided, disagreed, alarmOpen }), diagnosis])
      tally[key] = (tally[key] ?? 0) + 1;
  }
  expect(tally).toEqual({ below: 55, ok: 29, rubber_stamp: 40, overclaimed: 40, indiscriminate: 4 });
});
