// Times the report and the scheduler's idle work over 500 pairs with two years of canaries.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { DAY_MS } from "@/lib/base/days";
import { lastDays } from "@/lib/base/window";
import { buildReport } from "@/lib/figures/report/report";
import { recordDecidedCanaries } from "@/lib/services/canaries/record-decided";
import { revealDueCanaries } from "@/lib/services/canaries/reveal/due";
import { planWeeks, sendDue } from "@/lib/services/canaries/schedule";
import { openStore } from "@/lib/store/store";
import { markdownTable, medianMs } from "./support/measure";

const WEEKS = 104;
const PER_WEEK = 5;
const pairs = Array.from({ length: 500 }, (_, n) => ({
  maker: `maker-${Math.floor(n / 5)}`,
  checker: `checker-${n % 5}`,
}));

const dir = mkdtempSync(path.join(tmpdir(), "dissent-bench-"));
const settings = {
  claims: { error_rate: 0.05, catch_rate: 0.8 },
  canaries: { via: { command: ["true"] }, per_week: PER_WEEK },
};
writeFileSync(
  path.join(dir, "dissent.yaml"),
  JSON.stringify({ pairs: pairs.map((pair) => ({ ...pair, ...settings })) }),
);
const store = openStore({ data: dir });
store.syncConfig(Date.now());
try {
  const now = Date.now();
  const config = store.config();
  for (let week = 0; week < WEEKS; week++) recordDecidedCanaries(store.db, canariesOf(week, now));
  await planWeeks(store, now);
  const week = lastDays(7, new Date(now).toISOString().slice(0, 10));
  const work = {
    "Report, one week": () => buildReport(store.db, config, week, now),
    "Report, all history": () => buildReport(store.db, config, {}, now),
    "Looking for a week to plan": () => planWeeks(store, now),
    "Looking for canaries to send and reveal": () =>
      Promise.all([sendDue(store, now - 1), revealDueCanaries(store, now)]),
  };
  const rows = [[`${pairs.length * WEEKS * PER_WEEK} canaries`, "Median ms"]];
  for (const [name, run] of Object.entries(work)) rows.push([name, (await medianMs(3, run)).toFixed(0)]);
  console.log(markdownTable(rows));
} finally {
  store.close();
  rmSync(dir, { recursive: true });
}

function canariesOf(week: number, now: number) {
  return pairs.flatMap((pair) =>
    Array.from({ length: PER_WEEK }, (_, day) => ({
      ...pair,
      at: now - ((WEEKS - week) * 7 - day) * DAY_MS,
      truth: day === 0 ? ("good" as const) : ("bad" as const),
      category: `category-${day}`,
      content: `${pair.maker} ${week} ${day}`,
      outcome: (week + day) % 7 === 0 || day === 0 ? ("approve" as const) : ("reject" as const),
    })),
  );
}
