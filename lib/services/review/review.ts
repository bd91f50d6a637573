import type { Db } from "@/db/connection";
import { Clock } from "@/lib/base/clock";
import type { Day } from "@/lib/base/days";
import { dayOf, daysBetween, earliest, latest, startOfDay } from "@/lib/base/days";
import { UserError } from "@/lib/base/errors";
import { instantsOf, lastDays, weekOf, windowOfWeek } from "@/lib/base/window";
import { dataExtent } from "@/lib/figures/pairs/extent";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { pairHistories } from "@/lib/figures/pairs/history";
import { buildReport } from "@/lib/figures/report/report";
import { severityOf } from "@/lib/model/catalogue/states";
import { pairKey } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import type { PairReport, Report } from "@/lib/model/report";
import type { SignOffData, WeekFigures } from "@/lib/model/review";
import { answerEvent, signOffEvent } from "@/lib/model/review";
import type { Shortfalls } from "@/lib/store/imports/shortfalls";
import { shortfallLines, shortfalls } from "@/lib/store/imports/shortfalls";
import type { Alert } from "@/lib/store/queries/alerts";
import { openOf, readAlerts } from "@/lib/store/queries/alerts";
import type { StoredEvent } from "@/lib/store/queries/events";
import { readEvents } from "@/lib/store/queries/events";
import { standingTotals } from "@/lib/store/queries/standing";
import { inReusingSnapshot, reusable } from "@/lib/store/reuse";
import type { AnsweredItem } from "./answers";
import { withAnswers } from "./answers";
import type { WeekState } from "./calendar";
import { addWeeks, daysOfWeek, weeksAround } from "./calendar";
import type { Change, Difference } from "./changes";
import { changesSince, differencesFrom } from "./changes";
import type { CheckerGroup } from "./checker-rows";
import { checkerGroups } from "./checker-rows";
import type { ReviewEntry } from "./entries";
import { alertEntries, entriesOf, pairEntries, staleEntry } from "./entries";
import { figuresOf } from "./figures";
import { idOf, reviewItems } from "./items";
import type { Rest } from "./rest";
import { restOf } from "./rest";

/** A week's report and what it asks of the owner. */
export interface Agenda {
  week: string;
  report: Report;
  /** Each pair as the review shows it. In the latest week, one that has gone bad since is shown as it is today. */
  pairs: PairReport[];
  items: AnsweredItem[];
  /** What asks nothing of the owner. */
  rest: Rest;
  figures: WeekFigures;
  /** Names these problems and these figures. A sign-off quotes it, so that nothing is signed unseen. */
  version: string;
  /** Every alert that is open now, whichever week is on show. */
  alerts: Alert[];
  /** Whether this is the latest week with data or a later one, and so must also say how things stand today. */
  isLatest: boolean;
}

export interface Review extends Agenda, Shortfalls {
  today: Day;
  /** The last day with any data, in any week. Null in an empty store. */
  lastData: Day | null;
  checkers: CheckerGroup[];
  days: ReturnType<typeof daysOfWeek>;
  weeks: WeekState[];
  /** Null for the first week with data. */
  changes: Change[] | null;
  /** How many messages each standing approval allowed. */
  standing: ReturnType<typeof standingTotals>;
  /** Newest first. */
  signOffs: StoredEvent<SignOffData, { note?: string }>[];
  /** Between the newest sign-off and the week as it reads now. */
  differences: Difference[];
}

/** A weekend without data is no news. */
const QUIET_DAYS = 3;

/** The review of an ISO week, or else of the latest week with data. */
export function buildReview(db: Db, config: Config, asked: string | undefined, now: number, listsMore = false): Review {
  return inReusingSnapshot(db, () => {
    const week = asked ?? latestWeek(db, config.timezone, dayOf(now, config.timezone));
    const review = storedReview(db, config, { shown: week, listsMore }, now);
    rememberDrawn(review, review.today);
    return { ...review, ...shortfalls(db, config, now) };
  });
}

/** All of a review but its shortfalls, which also depend on files and on which processes are alive. */
const storedReview = reusable(
  "review",
  (db, config, { shown, listsMore }: { shown: string; listsMore: boolean }, clock) => {
    const zone = config.timezone;
    const today = clock.today(zone);
    const extent = dataExtent(db, zone);
    const read = pairHistories(db, config, latest(windowOfWeek(shown).to, today));
    const agenda = buildAgenda(db, config, shown, clock, read);
    const { week, report, pairs, figures, alerts, isLatest } = agenda;
    const watched = { from: extent?.from ?? today, to: today };
    const lastKnown = isLatest ? today : report.window.to;
    const known = { from: earliest(watched.from, lastKnown), to: lastKnown };
    const lastWeek = windowOfWeek(addWeeks(week, -1));
    const signOffs = readEvents(db, signOffEvent, { start: startOfDay(lastWeek.to, zone), week, newestFirst: true });
    return {
      ...agenda,
      today,
      lastData: extent?.to ?? null,
      checkers: checkerGroups({ db, config, report, pairs, histories: read, alerts, known }, listsMore),
      days: daysOfWeek(db, report.window, watched, zone),
      weeks: weeksAround(db, week, watched, zone),
      changes:
        lastWeek.to < watched.from
          ? null
          : changesSince(figuresOf(buildReport(db, config, lastWeek, clock, { read })), figures),
      standing: standingTotals(db, instantsOf(report.window, zone)),
      signOffs,
      differences: signOffs[0] ? differencesFrom(signOffs[0].data.figures, figures) : [],
    };
  },
);

/** The week that a review shows unless another is asked for. */
export function latestWeek(db: Db, zone: string, today: Day): string {
  return weekOf(earliest(dataExtent(db, zone)?.to ?? today, today));
}

/** Whether something outside the report forbids an all clear. */
export function isInDoubt(review: Review): boolean {
  return review.alerts.length > 0 || shortfallLines(review).length > 0;
}

export function buildAgenda(db: Db, config: Config, asked: string, time: number | Clock, read?: PairHistory[]): Agenda {
  const clock = Clock.at(time);
  const window = windowOfWeek(asked);
  const week = weekOf(window.from);
  const today = clock.today(config.timezone);
  if (window.from > today) throw new UserError(`The week ${week} has not begun.`);
  const report = buildReport(db, config, window, clock, { read });
  const lastData = dataExtent(db, config.timezone)?.to;
  const isLatest = window.to >= earliest(lastData ?? today, today);
  const alerts = openOf(readAlerts(db));

  const entries = entriesOf(report);
  // The week's end may be long past. A pair that was well then is shown as it is today, as every other page shows it.
  const present = isLatest && window.to < today ? buildReport(db, config, lastDays(7, today), clock, { read }) : report;
  const raised = new Set(entries.flatMap(({ pair }) => (pair && severityOf(pair.state) ? pairKey(pair) : [])));
  const others = present.pairs.filter((pair) => !raised.has(pairKey(pair)));
  const failing = present === report ? [] : others.filter(({ state }) => severityOf(state));
  const wentBad = pairEntries(failing, present);
  const replaced = new Set(failing.map(pairKey));
  const isReplaced = ({ pair }: ReviewEntry) => pair && replaced.has(pairKey(pair));
  const all = [...entries.filter((entry) => !isReplaced(entry)), ...wentBad];
  if (isLatest) {
    if (lastData && daysBetween(lastData, today) > QUIET_DAYS) all.push(staleEntry(lastData, today));
    all.push(...alertEntries(alerts, all));
  }

  const figures = figuresOf(report);
  const problems = idOf(all.map(({ kind, subject }) => `${kind} ${subject}`));
  return {
    week,
    report,
    pairs: [...report.pairs.filter((pair) => raised.has(pairKey(pair))), ...others],
    items: withAnswers(reviewItems(all, report), readEvents(db, answerEvent), week),
    rest: restOf({ pairs: others, checks: report.checks }),
    figures,
    version: problems + idOf([JSON.stringify(figures)]),
    alerts,
    isLatest,
  };
}

/** Whether the week on show, or its data, differs from what was last signed. */
export function hasChanged({ week, weeks, differences }: Review): boolean {
  return differences.length > 0 || weeks.some((other) => other.week === week && other.state === "changed");
}

const MOST_REMEMBERED = 50;

/** On `globalThis`, because pages and routes each bundle their own copy of this module. */
const shared = globalThis as { dissentDrawnFigures?: Map<string, WeekFigures> };

/** A week that is not over changes with every verdict, so it could never be signed as it stands. It is signed as it was drawn. */
function rememberDrawn({ week, version, figures, report }: Agenda, today: Day): void {
  if (report.window.to < today) return;
  shared.dissentDrawnFigures ??= new Map();
  const drawn = shared.dissentDrawnFigures.set(week + version, figures);
  for (const key of [...drawn.keys()].slice(0, -MOST_REMEMBERED)) drawn.delete(key);
}

/** The figures that the owner saw under this version. Undefined where they are gone, or a problem has come or gone since. */
export function figuresAsDrawn(agenda: Agenda, version: string): WeekFigures | undefined {
  if (version === agenda.version) return agenda.figures;
  const hasSameProblems = version.slice(0, version.length / 2) === agenda.version.slice(0, version.length / 2);
  return hasSameProblems ? shared.dissentDrawnFigures?.get(agenda.week + version) : undefined;
}
