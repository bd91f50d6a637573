// False alarms and days to detect for the product's two alarms, on seeded streams.

import { sumOf } from "@/lib/base/collections";
import { addDays, daysBetween } from "@/lib/base/days";
import { count, percent } from "@/lib/base/format";
import { type AlarmDay, type AlarmState, runAlarm } from "@/lib/stats/alarm";
import { binomialLowerTail } from "@/lib/stats/binomial";
import { runDropAlarm } from "@/lib/stats/drop-alarm";
import { seededRandom } from "@/lib/stats/random";
import { binomial, exponential, logNormal, steady, type Variation, withWeekends } from "./support/traffic";

const FLOOR = 0.04;
const YEAR = 365;
const CHANGE_DAY = 180;
const FIRST_DAY = "2026-01-05";
const DAYS = Array.from({ length: CHANGE_DAY + YEAR }, (_, index) => addDays(FIRST_DAY, index));
const MOST_FALSE_ALARMS = 0.05;
const MOST_DAYS: Record<number, number> = { 30: 10, 200: 3, 5000: 1 };

const HEALTHY: [string, number, Variation][] = [
  ["Steady, at the floor", FLOOR, steady],
  ["At the floor, log-normal spread 25%", FLOOR, logNormal(0.25)],
  ["Spread 50%", FLOOR, logNormal(0.5)],
  ["Spread 100%", FLOOR, logNormal(1)],
  ["Gamma spread 100%", FLOOR, exponential],
  ["1.5× the floor, weekends at 0.3 of the mean, spread 25%", 1.5 * FLOOR, withWeekends(0.3, logNormal(0.25))],
  ["1.5× the floor, spread 50%, days correlated 0.5", 1.5 * FLOOR, logNormal(0.5, 0.5)],
  ["The same at the floor, so that whole weeks are under it", FLOOR, logNormal(0.5, 0.5)],
];

const FALLS = [
  { name: "Rubber stamp", from: 0.06, to: 0, variation: steady, alarm: runAlarm },
  { name: "Rubber stamp, spread 50%", from: 0.06, to: 0, variation: logNormal(0.5), alarm: runAlarm },
  { name: "Half the floor", from: 0.06, to: FLOOR / 2, variation: steady, alarm: runAlarm },
  { name: "Half the floor, spread 50%", from: 0.06, to: FLOOR / 2, variation: logNormal(0.5), alarm: runAlarm },
  { name: "Rubber stamp with no claims, from 8%", from: 0.08, to: 0, variation: steady, alarm: runDropAlarm },
];

const misses: string[] = [];

table(
  "Healthy pairs paged in a year, of 1,000: by either alarm (by a weekly exact test)",
  [30, 200, 5000],
  HEALTHY.map(([name, mean, variation], row) => ({
    name,
    cell(volume) {
      const years = streams(1000, name, volume, YEAR, variation, () => mean);
      const paged = shareOf(years, (days) => [runAlarm, runDropAlarm].some((run) => run(days).spans.length > 0));
      if (paged > MOST_FALSE_ALARMS && row < HEALTHY.length - 1) misses.push(`${name} at ${volume}: ${percent(paged)}`);
      return `${percent(paged)} (${percent(shareOf(years, failsWeeklyTest))})`;
    },
  })),
);

table(
  `Days to detect a fall after ${CHANGE_DAY} days, in 200 streams: median (90th percentile)`,
  [5, 30, 200, 5000],
  FALLS.map(({ name, from, to, variation, alarm }, row) => ({
    name,
    cell(volume) {
      const falling = streams(200, name, volume, DAYS.length, variation, (day) => (day < CHANGE_DAY ? from : to));
      const delays = Float64Array.from(falling, (days) => delayOf(alarm(days))).sort();
      const [median = Infinity, late] = [0.5, 0.9].map((share) => delays[Math.floor(share * delays.length)]);
      if (row === 0 && median > (MOST_DAYS[volume] ?? Infinity)) misses.push(`${name} at ${volume}: ${median} days`);
      return `${median} (${late === Infinity ? "over a year" : late})`;
    },
  })),
);

table(
  "Pairs wrongly cleared while they stay at half the floor for a year, of 200",
  [30, 200, 5000],
  [
    {
      name: "Spread 50%",
      cell(volume) {
        const low = streams(200, "cleared", volume, YEAR, logNormal(0.5), () => FLOOR / 2);
        return percent(shareOf(low, (days) => runAlarm(days).spans.some(({ cleared }) => cleared)));
      },
    },
  ],
);

console.log(misses.length === 0 ? "\nEvery target is met." : `\nTargets missed:\n${misses.join("\n")}`);
if (misses.length > 0) process.exitCode = 1;

function streams(
  total: number,
  seed: string,
  n: number,
  length: number,
  variation: Variation,
  meanOn: (day: number) => number,
): AlarmDay[][] {
  const random = seededRandom(`${seed} ${n}`);
  return Array.from({ length: total }, () => {
    const multipleOn = variation(random);
    return DAYS.slice(0, length).map((day, index) => ({
      day,
      n,
      k: binomial(n, meanOn(index) * multipleOn(index), random),
      floor: FLOOR,
    }));
  });
}

/** The day of the change counts as the first. An alarm that is still open from a false start counts as paging at once. */
function delayOf({ spans }: AlarmState): number {
  const found = spans.find(({ cleared }) => cleared === null || daysBetween(FIRST_DAY, cleared) > CHANGE_DAY);
  return found ? Math.max(1, daysBetween(FIRST_DAY, found.opened) - CHANGE_DAY + 1) : Infinity;
}

function failsWeeklyTest(days: AlarmDay[]): boolean {
  return Array.from({ length: Math.floor(days.length / 7) }, (_, week) => days.slice(7 * week, 7 * week + 7)).some(
    (week) =>
      binomialLowerTail(
        sumOf(week, ({ k }) => k),
        sumOf(week, ({ n }) => n),
        FLOOR,
      ) <= 0.05,
  );
}

function shareOf<Item>(items: Item[], fits: (item: Item) => boolean): number {
  return items.filter(fits).length / items.length;
}

function table(title: string, volumes: number[], rows: { name: string; cell(volume: number): string }[]): void {
  const line = (cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n${title}\n`);
  line(["Verdicts a day", ...volumes.map(count)]);
  line(["---", ...volumes.map(() => "---:")]);
  for (const { name, cell } of rows) line([name, ...volumes.map(cell)]);
}
