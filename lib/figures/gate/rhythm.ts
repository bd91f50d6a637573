import { DAY_MS } from "@/lib/base/days";
import { counted } from "@/lib/base/format";
import { binomialLowerTail } from "@/lib/stats/binomial";

const MINUTE_MS = 60_000;
const HOUR_MS = 3_600_000;

/** A mailbox holds hundreds of threads, and none of them should look scheduled by luck. */
const BY_CHANCE = 1e-4;
/** How far a run may stray, as a share of the period. The looser the beat, the more runs it takes to believe in it. */
const TOLERANCES = [0.002, 0.01, 0.05, 0.12];
/** A schedule may miss two runs in a row. */
const MOST_PERIODS = 3;
const SAME_TIME_OF_DAY_MS = 10 * MINUTE_MS;
/** People write in the same few hours, which makes the same time of day likelier than the clock alone would. */
const WRITING_HOURS_MS = 6 * HOUR_MS;

/**
 * The usual gap, in milliseconds, between instants that keep to a schedule; else null. They do if two gaps in three are
 * on a beat, and that is too many for chance. The beat is the median gap, or the same time of day, which covers
 * "weekdays" and "monthly".
 */
export function rhythmOf(instants: readonly number[]): number | null {
  const gaps = gapsBetweenRuns(instants);
  const period = gaps[Math.floor((gaps.length - 1) / 2)];
  if (period === undefined) return null;

  const isBeyondChance = (hits: number, trials: number, chance: number) =>
    hits >= (2 / 3) * trials && binomialLowerTail(trials - hits, trials, 1 - chance) < BY_CHANCE;
  const onBeat = (beat: number, slack: number, mostBeats: number) =>
    gaps.filter((gap) => {
      const beats = Math.round(gap / beat);
      return beats >= 1 && beats <= mostBeats && Math.abs(gap - beats * beat) <= slack;
    }).length;

  // The median gap fits the period by definition, so it is left out of the count.
  const keepsPeriod = TOLERANCES.some((tolerance) =>
    isBeyondChance(onBeat(period, tolerance * period, MOST_PERIODS) - 1, gaps.length - 1, 2 * tolerance),
  );
  const sameTimeByChance = (2 * SAME_TIME_OF_DAY_MS) / WRITING_HOURS_MS;
  const keepsTimeOfDay = isBeyondChance(onBeat(DAY_MS, SAME_TIME_OF_DAY_MS, Infinity), gaps.length, sameTimeByChance);
  return keepsPeriod || keepsTimeOfDay ? period : null;
}

/** "every 7 days", "every hour". */
export function rhythmName(period: number): string {
  const [unit, length] =
    period >= 22 * HOUR_MS ? ["day", DAY_MS] : period >= 55 * MINUTE_MS ? ["hour", HOUR_MS] : ["minute", MINUTE_MS];
  const amount = Math.round(period / length);
  return `every ${amount === 1 ? unit : counted(amount, unit)}`;
}

/** Shortest first. Sends within a minute of a run's first belong to that run. */
function gapsBetweenRuns(instants: readonly number[]): number[] {
  const [first = 0, ...others] = instants.toSorted((a, b) => a - b);
  const gaps: number[] = [];
  let runStart = first;
  for (const at of others) {
    if (at - runStart < MINUTE_MS) continue;
    gaps.push(at - runStart);
    runStart = at;
  }
  return gaps.sort((a, b) => a - b);
}
