import type { Db } from "@/db/connection";
import { groupBy, sumOf } from "@/lib/base/collections";
import type { Day } from "@/lib/base/days";
import { dayOf, daysBetween, earliest, latest } from "@/lib/base/days";
import { href, pairHref } from "@/lib/base/links";
import type { Window } from "@/lib/base/window";
import { lastDays } from "@/lib/base/window";
import { measuredCatch } from "@/lib/figures/canaries/claim";
import type { PairHistory } from "@/lib/figures/pairs/history";
import type { Sparkline } from "@/lib/figures/pairs/sparkline";
import { sparkline } from "@/lib/figures/pairs/sparkline";
import { sinceFinder } from "@/lib/figures/report/state-since";
import type { FindingKind } from "@/lib/model/catalogue/findings";
import type { State } from "@/lib/model/catalogue/states";
import { compareStates, severityOf } from "@/lib/model/catalogue/states";
import { pairKey } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import type { CheckerReport, FloorReport, Independence, PairReport, RecentRates, Report } from "@/lib/model/report";
import type { Alert } from "@/lib/store/queries/alerts";
import { asOf, fixFirst } from "./entries";

/** Worst first. */
const OUTLOOKS = ["failing", "unproven", "sound"] as const;
export type Outlook = (typeof OUTLOOKS)[number];

/** One checker in the review's picture. Its rates are those of its pairs that are in its state, and its axes those of all. */
export interface CheckerRow {
  checker: string;
  state: State;
  /** The makers for which it is in that state, worst first, and how many it checks in all. */
  makers: string[];
  allMakers: number;
  since: Day | null;
  /** Where nothing dates its start, the day on which its alert opened. */
  found: Day | null;
  disagreement: number | null;
  floor: number | null;
  trend: Sparkline | null;
  claimedCatch: number | null;
  /** The least flattering of its measured catch rates. */
  measured: ReturnType<typeof measuredCatch>;
  axes: Independence["axes"][];
  /** What was found against a checker that is not failing. */
  findings: FindingKind[];
  /** For a panel, the member whose state it has. */
  member?: string;
  href: string;
}

export interface CheckerGroup {
  outlook: Outlook;
  /** How many checkers are in each state, worst first. */
  states: { state: State; count: number }[];
  total: number;
  /** The worst of them. */
  rows: CheckerRow[];
}

/** As many rows as fit one screen, and as many as a group shows when asked for more. */
const ON_SCREEN = 15;
const MOST_LISTED = 100;
/** Each group keeps this many rows however long the groups above it are. */
const FEWEST_LISTED = 3;
const TREND_DAYS = 182;

interface Checker {
  checker: string;
  state: State;
  /** Worst first. */
  pairs: PairReport[];
  /** With those in other states. */
  all: PairReport[];
  /** Set where only its makers together show its state. */
  pooled?: CheckerReport;
}

/** A pair that has yet to give a verdict, such as a candidate, is silent but has not failed at anything. */
function hasFailed({ state, last_active }: PairReport): boolean {
  return severityOf(state) !== undefined && (state !== "silent" || last_active !== null);
}

function outlookOf({ state, all, pooled }: Checker): Outlook {
  return pooled || all.some(hasFailed) ? "failing" : state === "sound" ? "sound" : "unproven";
}

interface Setting {
  db: Db;
  config: Config;
  report: Report;
  /** Each pair as the review shows it, which may be later than the report's week. */
  pairs: PairReport[];
  histories: PairHistory[];
  alerts: Alert[];
  /** From the first data to the last day that the review speaks of. */
  known: Window;
}

/** Every checker that still runs, grouped by outlook. Only the rows that are drawn are worked out. */
export function checkerGroups(setting: Setting, listsMore: boolean): CheckerGroup[] {
  const byOutlook = groupBy(runningCheckers(setting), outlookOf);
  const groups = OUTLOOKS.map((outlook) => ({ outlook, all: byOutlook.get(outlook) ?? [] }));
  let spare = ON_SCREEN - sumOf(groups, ({ all }) => Math.min(all.length, FEWEST_LISTED));
  const listed = groups.map(({ all }) => {
    const extra = Math.min(spare, Math.max(0, all.length - FEWEST_LISTED));
    spare -= extra;
    return all.slice(0, listsMore ? MOST_LISTED : FEWEST_LISTED + extra);
  });

  const rowOf = rowMaker(setting, listed.flat());
  return groups.flatMap(({ outlook, all }, index) => {
    const states = [...groupBy(all, ({ state }) => state)].map(([state, { length }]) => ({ state, count: length }));
    return all.length > 0 ? { outlook, states, total: all.length, rows: (listed[index] ?? []).map(rowOf) } : [];
  });
}

function runningCheckers({ report, pairs }: Setting): Checker[] {
  const pooledRows = new Map(report.checkers.map((row) => [row.checker, row]));
  const running = pairs.filter(({ state }) => state !== "dormant").sort(fixFirst);
  const checkers = [...groupBy(running, ({ checker }) => checker)].map(([checker, own]): Checker => {
    // A pair that has not begun must not stand in front of one that is failing.
    const worst = (own.find(hasFailed) ?? own[0])?.state ?? "dormant";
    const pooled = pooledRows.get(checker);
    return pooled?.pooled_state && (!own.some(hasFailed) || compareStates(pooled.pooled_state, worst) < 0)
      ? { checker, state: pooled.pooled_state, pairs: own, all: own, pooled }
      : { checker, state: worst, pairs: own.filter(({ state }) => state === worst), all: own };
  });
  // Among sound checkers, one with a finding must not be the one that is left out.
  const found = new Set(report.findings.map(({ checker }) => checker));
  const isFlagged = ({ state, checker }: Checker) => Number(!severityOf(state) && found.has(checker));
  return checkers.sort((a, b) => compareStates(a.state, b.state) || isFlagged(b) - isFlagged(a));
}

function rowMaker({ db, config, report, pairs: all, histories, alerts, known }: Setting, listed: Checker[]) {
  const byPair = new Map(histories.map((history) => [pairKey(history), history]));
  const historiesOf = (pairs: PairReport[]) => pairs.flatMap((pair) => byPair.get(pairKey(pair)) ?? []);
  const findingsOf = groupBy(report.findings, ({ checker }) => checker);
  /** The worst pair, and for a panel the members that put it in its state. */
  const causesOf = ({ pairs: [worst] }: Checker) => {
    const members = worst?.recent.seats.flatMap(({ checker, state }) => (state === worst.state ? checker : [])) ?? [];
    const isMember = ({ maker, checker }: PairReport) => maker === worst?.maker && members.includes(checker);
    return worst ? [worst, ...(members.length > 0 ? all.filter(isMember) : [])] : [];
  };
  const sinceOf = sinceFinder(db, config, histories, listed.flatMap(causesOf));

  return (one: Checker): CheckerRow => {
    const { checker, state, pairs, all: own, pooled } = one;
    // The logs are searched for the worst pair alone, since that is slow.
    const dated = state === "not_independent" || pairs[0]?.recent.seats.length ? causesOf(one) : pairs;
    const starts = pooled
      ? [pooled.alarm.began ?? pooled.drop_alarm.began ?? pooled.recent.days?.from]
      : dated.map(sinceOf);
    const since = starts.flatMap((day) => day ?? []).sort()[0] ?? null;

    const alert = alerts.find(({ facts }) => facts.about.checker === checker && facts.state === state);
    const opened = alert && dayOf(alert.opening.at, config.timezone);

    const rates = (pooled ? [pooled] : pairs).map(({ recent }) => recent);
    const decided = sumOf(rates, ({ verdicts }) => verdicts.decided);
    const floored = rates.filter(({ floor }) => floor !== null);
    const weight = ({ verdicts }: RecentRates) => Math.max(1, verdicts.decided);
    const [tested] = pairs
      .flatMap((pair) => {
        // A new claim rests only on later trials, but what was measured before it still describes the checker.
        const measured = measuredCatch(pair.recent.claimed_on ? pair.current : pair.recent);
        return measured ? { pair, measured } : [];
      })
      .sort((a, b) => a.measured.estimate.high - b.measured.estimate.high);
    const [worst] = pairs;
    const days = worst && asOf(worst, report);

    return {
      checker,
      state,
      makers: pairs.map(({ maker }) => maker),
      allMakers: own.length,
      since,
      found: !since && opened && opened <= known.to ? opened : null,
      disagreement: decided > 0 ? sumOf(rates, ({ verdicts }) => verdicts.disagreed) / decided : null,
      floor: floored[0] ? sumOf(floored, (each) => (each.floor ?? 0) * weight(each)) / sumOf(floored, weight) : null,
      trend: trendOf(historiesOf(pairs), known, (pooled ? [pooled] : pairs).flatMap(fallOf)),
      claimedCatch: (tested?.pair ?? pairs[0])?.claims?.catch_rate ?? null,
      measured: tested?.measured,
      axes: own.map(({ independence }) => independence.axes),
      findings: severityOf(state) ? [] : [...new Set(findingsOf.get(checker)?.map(({ kind }) => kind))],
      member: severityOf(state) && worst?.recent.seats.find((seat) => seat.state === state)?.checker,
      href: worst && own.length === 1 ? pairHref(worst, days) : href("/pairs", { checker, ...days }),
    };
  };
}

function fallOf({ alarm, drop_alarm }: FloorReport): Day[] {
  const began = alarm.began ?? drop_alarm.began;
  return began ? [began] : [];
}

/** The last half year, or long enough to show what came before a fall that is older. */
function trendOf(histories: PairHistory[], known: Window, falls: Day[]): Sparkline | null {
  if (!histories.some(({ days }) => days[0] && days[0].day <= known.to)) return null;
  const age = daysBetween(earliest(known.to, falls.sort()[0]), known.to);
  const length = age < TREND_DAYS ? TREND_DAYS : Math.round(1.5 * age);
  return sparkline(histories, { from: latest(known.from, lastDays(length, known.to).from), to: known.to });
}
