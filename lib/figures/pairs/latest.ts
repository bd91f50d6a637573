import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { sumOf } from "@/lib/base/collections";
import { DAY_MS, daysBetween } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import { instantsOf, lastDays } from "@/lib/base/window";
import { isHookTelemetry } from "@/lib/model/events/claude-code";
import { DECIDED, FIRST_NOTABLE, MARKS } from "@/lib/model/events/marks";
import type { Recent, RecentRates } from "@/lib/model/report";
import { rate } from "@/lib/stats/rate";
import type { Stream } from "@/lib/store/queries/streams";
import { idsOf } from "@/lib/store/queries/streams";
import type { ReportContext } from "./context";
import type { DayCounts } from "./days";
import { countsIn, daysIn } from "./days";
import type { PairHistory } from "./history";
import type { PooledPair } from "./pooling";

/** "Latest verdicts" are those of the most recent days that hold this many, so that a good week cannot hide an outage. */
const SAMPLE = 20;
const FEWEST_UNDECIDED = 5;
export const TOLERATED_ERRORS = 0.1;
const STREAK = 50;

/** How many of a checker's latest verdicts, within a week, were errors or abstentions. */
export function latestVerdicts(
  context: ReportContext,
  days: readonly DayCounts[],
  streams: readonly Stream[],
): RecentRates["latest"] {
  const week = daysIn(days, lastDays(7, context.lastDay));
  const tally = (taken: DayCounts[]) => {
    const span = { from: taken[0]?.day ?? context.lastDay, to: context.lastDay };
    const { decided, disagreed, undecided } = countsIn(taken, span);
    const errors = undecided > 0 ? errorsIn(context, streams, span) : 0;
    const verdicts = decided + undecided;
    const isMost = undecided >= FEWEST_UNDECIDED && undecided > decided;
    const manyErrors = errors >= FEWEST_UNDECIDED && (rate(errors, verdicts)?.low ?? 0) > TOLERATED_ERRORS;
    return { days: span, verdicts, disagreed, undecided, errors, failing: isMost || manyErrors };
  };

  let first = week.length;
  while (first > 0 && sumOf(week.slice(first), ({ decided, undecided }) => decided + undecided) < SAMPLE) first--;
  const latest = tally(week.slice(first));
  // A steady share of errors just over the limit shows only on a larger sample.
  const needsMore = !latest.failing && first > 0 && latest.errors > TOLERATED_ERRORS * latest.verdicts;
  const whole = needsMore ? tally(week) : undefined;
  return whole?.failing ? whole : latest;
}

/** Whether its latest 50 decided verdicts are all disagreements. */
export function rejectsEverything(context: ReportContext, pair: PairHistory): boolean {
  const lastApproving = pair.days.findLastIndex(({ decided, disagreed }) => decided > disagreed);
  const since = sumOf(pair.days.slice(lastApproving + 1), ({ disagreed }) => disagreed);
  const mixed = pair.days[lastApproving];
  if (since >= STREAK || !mixed || since + mixed.disagreed < STREAK) return since >= STREAK;

  const { end } = instantsOf({ from: mixed.day, to: mixed.day }, context.config.timezone);
  const lastApproval = verdictTimes(context.db, pair, MARKS.approved, { before: end })[0] ?? end;
  const needed = STREAK - since;
  return (
    (verdictTimes(context.db, pair, MARKS.disagreed, { before: end }, needed)[needed - 1] ?? lastApproval) >
    lastApproval
  );
}

/** Whether some of its disagreements in these days come from telemetry in which a failure looks the same. */
export function mayBeFailures({ db, config }: ReportContext, pair: PairHistory, days: Window | null): boolean {
  const streams = pair.streams.filter(({ checker }) => isHookTelemetry(checker));
  if (!days || pair.panel || streams.length === 0) return false;
  const { start, end } = instantsOf(days, config.timezone);
  return verdictTimes(db, { ...pair, streams }, MARKS.disagreed, { from: start }).some((at) => at < end);
}

const SHORTEST_SILENCE_MS = 2 * DAY_MS;
export const LONGEST_SILENCE_MS = 7 * DAY_MS;
const GAPS_SEEN_MS = 56 * DAY_MS;

/** Null unless the pair has gone too long without a decided verdict. */
export function silenceOf({ db, config, window, clock }: ReportContext, pair: PairHistory): Recent["silence"] {
  const zone = config.timezone;
  const { silent_after: set } = pair.settings;
  const active = pair.days.filter(({ decided }) => decided > 0);
  const [first, last] = [active[0]?.day, active.at(-1)?.day];
  if (!first || !last) return { since: null, limit_ms: set ?? LONGEST_SILENCE_MS };

  const { end } = instantsOf(window, zone);
  const lastDay = instantsOf({ from: last, to: last }, zone);
  if (!clock.hasPassed(set ?? SHORTEST_SILENCE_MS, lastDay.start, end)) return null;
  const heard = verdictTimes(db, pair, DECIDED, { before: lastDay.end })[0] ?? lastDay.start;
  if (!clock.hasPassed(set ?? SHORTEST_SILENCE_MS, heard, end)) return null;

  // Before its first weekend, a pair's gaps say nothing about its next one.
  const isKnown = set === undefined && daysBetween(first, last) >= 6;
  const usual = isKnown ? Math.max(SHORTEST_SILENCE_MS, 3 * longestGap(db, pair, heard)) : LONGEST_SILENCE_MS;
  const limit_ms = set ?? Math.min(usual, LONGEST_SILENCE_MS);
  return clock.hasPassed(limit_ms, heard, end) ? { since: new Date(heard).toISOString(), limit_ms } : null;
}

/**
 * The longest gap between decided verdicts in the 8 weeks up to the last. Gaps under a third of the shortest silence make
 * no difference, so it moves in steps of that length, and reads two verdicts a step however many there are.
 */
function longestGap(db: Db, pair: PooledPair, heard: number): number {
  const step = SHORTEST_SILENCE_MS / 3;
  let longest = 0;
  for (let instant = heard; instant > heard - GAPS_SEEN_MS && longest < LONGEST_SILENCE_MS / 3; instant -= step) {
    const [earlier] = verdictTimes(db, pair, DECIDED, { before: instant });
    if (earlier === undefined) break;
    longest = Math.max(longest, (verdictTimes(db, pair, DECIDED, { from: instant })[0] ?? heard) - earlier);
  }
  return longest;
}

/** The times of a pair's nearest verdicts that have one of these marks, going back or forward from an instant. */
function verdictTimes(db: Db, pair: PooledPair, bits: number, bound: { before: number } | { from: number }, limit = 1) {
  const [range, order] = "before" in bound ? ["at < @edge", "DESC"] : ["at >= @edge", "ASC"];
  // SQLite would plan the statement again at each call if the limit were a parameter.
  const nearest = (rows: string) =>
    query<number>(
      db,
      `SELECT at FROM ${rows} AND ${range} AND marks & @bits ORDER BY at ${order} LIMIT ${limit}`,
    ).pluck();
  const edge = "before" in bound ? bound.before : bound.from;
  const times = pair.panel
    ? [...new Set(pair.panel.streams.map(({ maker }) => maker))].flatMap((maker) =>
        nearest("panel_verdicts WHERE panel = @panel AND maker = @maker").all({
          edge,
          bits,
          panel: pair.checker,
          maker,
        }),
      )
    : pair.streams.flatMap(({ id }) =>
        nearest("events INDEXED BY events_by_stream WHERE stream = @id").all({ edge, bits, id }),
      );
  return times.sort((a, b) => (order === "ASC" ? a - b : b - a)).slice(0, limit);
}

function errorsIn({ db, config }: ReportContext, streams: readonly Stream[], span: Window): number {
  const { start, end } = instantsOf(span, config.timezone);
  const errors = query<number>(
    db,
    `SELECT count(*) FROM events INDEXED BY events_notable
     WHERE stream IN (SELECT value FROM json_each(?)) AND at >= ? AND at < ? AND marks >= ${FIRST_NOTABLE}
       AND marks & ${MARKS.undecided} AND outcome = 'error'`,
  );
  return errors.pluck().get(idsOf(streams), start, end) ?? 0;
}
