// How often each judge's catch rate, as estimated from default spot checks, has the truth inside its interval.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { sumOf } from "@/lib/base/collections";
import { percent } from "@/lib/base/format";
import { openStore } from "@/lib/store/store";
import { JUDGES, twelveWeeksOfSpotChecks } from "@/test/support/three-judges";

const RUNS = 200;
const PER_WEEK = 200;
const LEAST_COVERAGE = 0.9;

const pairs = Array.from({ length: RUNS }, (_, seed) => {
  const dir = mkdtempSync(path.join(tmpdir(), "dissent-bench-"));
  const store = openStore({ data: dir });
  store.syncConfig(0);
  const report = twelveWeeksOfSpotChecks(store, seed, PER_WEEK);
  store.close();
  rmSync(dir, { recursive: true });
  return report.pairs;
}).flat();

console.log("| Judge | Truly catches | Mean estimate | Mean interval | Covered |\n| --- | ---: | ---: | ---: | ---: |");
for (const [judge, truth] of Object.entries(JUDGES)) {
  const estimates = pairs.flatMap(({ checker, current }) => (checker === judge && current.labels.catch) || []);
  const mean = (values: number[]) => percent(sumOf(values, (value) => value) / values.length);
  // A run with no estimate counts as not covered.
  const covered = estimates.filter(({ low, high }) => low <= truth && truth <= high).length / RUNS;
  const interval = `${mean(estimates.map(({ low }) => low))} to ${mean(estimates.map(({ high }) => high))}`;
  console.log(
    `| ${judge} | ${percent(truth)} | ${mean(estimates.flatMap(({ rate }) => rate ?? []))} | ${interval} | ${percent(covered)} |`,
  );
  if (covered < LEAST_COVERAGE) process.exitCode = 1;
}
