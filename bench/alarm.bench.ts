// False alarms and days to detect for the product's alarm, beside two usual rules, on the same seeded streams.

import { addDays } from "@/lib/base/days";
import { count, percent } from "@/lib/base/format";
import { type AlarmDay, runAlarm } from "@/lib/stats/alarm";
import { binomialLowerTail } from "@/lib/stats/binomial";
import { type Random, seededRandom } from "@/lib/stats/random";

const FLOOR = 0.04;
const HEALTHY_RATE = 0.06;
const VOLUMES = [5, 30, 200, 1000, 5000];
const STREAMS = 2000;
const YEAR = 365;
const TARGET = 0.05;
const DAYS = Array.from({ length: 3 * YEAR }, (_, index) => addDays("2026-01-05", index));

/** Gives the index of the first day, from `from` on, on which it pages. Infinity if it never does. */
type Rule = (days: AlarmDay[], from: number) => number;

const RULES: Record<string, Rule> = {
  "Weekly `rate < floor`": weekly((k, n) => k / n < FLOOR),
  "Weekly exact 5% test": weekly((k, n) => binomialLowerTail(k, n, FLOOR) <= 0.05),
  "This alarm": alarm(0),
};

const RULES_FOR_BURSTS = { ...RULES, "With `min_days: 2`": alarm(2) };

const falseAlarms = VOLUMES.map((volume) =>
  shares(
    RULES,
    streams(volume, YEAR, () => FLOOR, "at the floor"),
  ),
);
table(
  `False alarms in a year, exactly at the floor (${STREAMS} streams a row)`,
  ["Verdicts a day", ...Object.keys(RULES)],
  falseAlarms.map((row, index) => [VOLUMES[index], ...row.map(percent)]),
);

for (const [name, rate] of [
  ["a rubber stamp (0%)", 0],
  ["a fall to half the floor (2%)", FLOOR / 2],
] as const) {
  table(
    `Days to detect ${name}, after 180 to 186 days at 6%: median (90th percentile)`,
    ["Verdicts a day", ...Object.keys(RULES_FOR_BURSTS)],
    VOLUMES.map((volume) => [volume, ...delays(volume, rate)]),
  );
}

table(
  "False alarms in a year where the daily rate varies (log-normal), so that the guarantee does not hold",
  ["Mean rate", "Daily spread", "Verdicts a day", ...Object.keys(RULES_FOR_BURSTS)],
  [FLOOR, HEALTHY_RATE].flatMap((mean) =>
    [0.25, 0.5].flatMap((spread) =>
      [30, 200, 5000].map((volume) => {
        const varying = streams(volume, YEAR, (_day, random) => logNormal(mean, spread, random), `${mean} ${spread}`);
        return [percent(mean), percent(spread), volume, ...shares(RULES_FOR_BURSTS, varying).map(percent)];
      }),
    ),
  ),
);

const worst = Math.max(...falseAlarms.map((row) => row.at(-1) ?? 1));
console.log(`\nThe alarm's worst cell is ${percent(worst)}. The target is at most ${percent(TARGET)}.`);
if (worst > TARGET) process.exitCode = 1;

function weekly(pages: (k: number, n: number) => boolean): Rule {
  return (days, from) => {
    let [k, n] = [0, 0];
    for (const [index, day] of days.entries()) {
      k += day.k;
      n += day.n;
      if (index % 7 < 6) continue;
      if (index >= from && pages(k, n)) return index;
      [k, n] = [0, 0];
    }
    return Infinity;
  };
}

/** Read at each day's end. An alarm that is still open from a false start counts as paging at once. */
function alarm(minDays: number): Rule {
  return (days, from) => {
    for (const { opened, cleared } of runAlarm(days).spans) {
      const pagesOn = Math.max(from, DAYS.indexOf(opened) + minDays);
      if (pagesOn < (cleared === null ? days.length : DAYS.indexOf(cleared))) return pagesOn;
    }
    return Infinity;
  };
}

function shares(rules: Record<string, Rule>, all: Iterable<AlarmDay[]>): number[] {
  const paged = Array.from(all, (days) => Object.values(rules).map((rule) => Number.isFinite(rule(days, 0))));
  return Object.keys(rules).map((_, column) => paged.filter((row) => row[column]).length / paged.length);
}

/** The change falls on each weekday in turn. Its own day counts as the first. */
function delays(volume: number, rate: number): string[] {
  const changeOf = (stream: number) => 180 + (stream % 7);
  const all = streams(
    volume,
    187 + YEAR,
    (day, _random, stream) => (day < changeOf(stream) ? HEALTHY_RATE : rate),
    `to ${rate}`,
  );
  const rules = Object.values(RULES_FOR_BURSTS);
  const found = Array.from(all, (days, stream) =>
    rules.map((rule) => rule(days, changeOf(stream)) - changeOf(stream) + 1),
  );
  return rules.map((_, column) => {
    const sorted = Float64Array.from(found, (row) => row[column] ?? Infinity).sort();
    const [median, late] = [0.5, 0.9]
      .map((share) => sorted[Math.floor(share * sorted.length)] ?? Infinity)
      .map((days) => (days > YEAR ? "over a year" : days));
    return median === "over a year" ? median : `${median} (${late})`;
  });
}

function* streams(
  n: number,
  length: number,
  rateOn: (day: number, random: Random, stream: number) => number,
  seed: string,
) {
  const random = seededRandom(`${seed} ${n}`);
  for (let stream = 0; stream < STREAMS; stream++) {
    yield DAYS.slice(0, length).map((day, index) => ({
      day,
      n,
      k: binomial(n, rateOn(index, random, stream), random),
      floor: FLOOR,
    }));
  }
}

/** Exact, by skipping from one disagreement to the next. */
function binomial(n: number, rate: number, random: Random): number {
  if (rate === 0) return 0;
  const logPass = Math.log1p(-rate);
  let k = -1;
  for (let trial = 0; trial <= n; k++) trial += 1 + Math.floor(Math.log(1 - random()) / logPass);
  return k;
}

/** `spread` is the standard deviation as a share of the mean. */
function logNormal(mean: number, spread: number, random: Random): number {
  const variance = Math.log1p(spread ** 2);
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Math.min(0.99, mean * Math.exp(Math.sqrt(variance) * normal - variance / 2));
}

function table(title: string, headers: string[], rows: unknown[][]): void {
  const line = (cells: unknown[]) =>
    `| ${cells.map((cell) => (typeof cell === "number" ? count(cell) : cell)).join(" | ")} |`;
  console.log(["", title, "", line(headers), line(headers.map(() => "---:")), ...rows.map(line)].join("\n"));
}
