import { type Db, inSnapshot } from "@/db/connection";
import { type Day, dayOf, earliest, startOfDay } from "@/lib/base/days";
import { UserError } from "@/lib/base/errors";
import { weekOf, windowOfWeek } from "@/lib/base/window";
import { dataExtent } from "@/lib/figures/pairs/extent";
import { type PairHistory, pairHistories } from "@/lib/figures/pairs/history";
import { modelChangeFinder } from "@/lib/figures/pairs/model-changes";
import { buildReport } from "@/lib/figures/report/report";
import type { AlertFacts } from "@/lib/model/alerts";
import type { Kind } from "@/lib/model/catalogue/alerts";
import type { Config } from "@/lib/model/config/schema";
import type { Report } from "@/lib/model/report";
import { answerEvent, type SignOffData, signOffEvent } from "@/lib/model/review";
import { type Shortfalls, shortfallLines, shortfalls } from "@/lib/store/imports/shortfalls";
import { readAlerts } from "@/lib/store/queries/alerts";
import { readEvents, type StoredEvent } from "@/lib/store/queries/events";
import { type AnsweredItem, withAnswers } from "./answers";
import { addWeeks, daysOfWeek, type WeekState, weeksAround } from "./calendar";
import { type Change, changesSince, type Difference, differencesFrom } from "./changes";
import { figuresOf } from "./figures";
import { idOf, reviewItems } from "./items";

/** A week's report and what it asks of the owner. */
export interface Agenda {
  week: string;
  report: Report;
  items: AnsweredItem[];
  /** Names this set of problems, whatever their counts. A sign-off quotes it, so that none is signed unseen. */
  version: string;
}

export interface Review extends Agenda, Shortfalls {
  today: Day;
  /** The last day with any data, in any week. Null in an empty store. */
  lastData: Day | null;
  /** Alerts that are open now, and that no report would show. */
  alerts: AlertFacts[];
  days: ReturnType<typeof daysOfWeek>;
  weeks: WeekState[];
  /** Null for the first week with data. */
  changes: Change[] | null;
  /** Newest first. */
  signOffs: StoredEvent<SignOffData, { note?: string }>[];
  /** Between the newest sign-off and the week as it reads now. */
  differences: Difference[];
}

const BEYOND_THE_REPORT: Kind[] = ["verification_failed", "source_silent", "panel_silent"];

/** The review of an ISO week, or else of the latest week with data. */
export function buildReview(db: Db, config: Config, asked: string | undefined, now: number): Review {
  return inSnapshot(db, () => {
    const zone = config.timezone;
    const today = dayOf(now, zone);
    const extent = dataExtent(db, zone);
    const shown = asked ?? weekOf(earliest(extent?.to ?? today, today));
    const histories = pairHistories(db, config, windowOfWeek(shown).to);
    const agenda = buildAgenda(db, config, shown, now, histories);
    const { week, report } = agenda;
    const watched = { from: extent?.from ?? today, to: today };
    const figures = figuresOf(report);
    const lastWeek = windowOfWeek(addWeeks(week, -1));
    const signOffs = readEvents(db, signOffEvent, {
      start: startOfDay(lastWeek.to, zone),
      week,
      newestFirst: true,
    });
    return {
      ...agenda,
      today,
      lastData: extent?.to ?? null,
      ...shortfalls(db, config, now),
      alerts: readAlerts(db).flatMap(({ state, facts }) =>
        state === "open" && BEYOND_THE_REPORT.includes(facts.kind) ? facts : [],
      ),
      days: daysOfWeek(db, report.window, watched, zone),
      weeks: weeksAround(db, week, watched, zone),
      changes:
        lastWeek.to < watched.from
          ? null
          : changesSince(figuresOf(buildReport(db, config, lastWeek, now, histories)), figures),
      signOffs,
      differences: signOffs[0] ? differencesFrom(signOffs[0].data.figures, figures) : [],
    };
  });
}

/** Whether something outside the report forbids an all clear. */
export function isInDoubt(review: Review): boolean {
  return review.alerts.length > 0 || shortfallLines(review).length > 0;
}

export function buildAgenda(db: Db, config: Config, asked: string, now: number, read?: PairHistory[]): Agenda {
  const window = windowOfWeek(asked);
  const week = weekOf(window.from);
  if (window.from > dayOf(now, config.timezone)) throw new UserError(`The week ${week} has not begun.`);
  const report = buildReport(db, config, window, now, read);
  const items = reviewItems(report, modelChangeFinder(db, config, window.to));
  return {
    week,
    report,
    items: withAnswers(items, readEvents(db, answerEvent), week),
    version: idOf(items.flatMap(({ entries }) => entries.map(({ kind, subject }) => `${kind} ${subject}`))),
  };
}

/** Whether the week on show, or its data, differs from what was last signed. */
export function hasChanged({ week, weeks, differences }: Review): boolean {
  return differences.length > 0 || weeks.some((other) => other.week === week && other.state === "changed");
}
