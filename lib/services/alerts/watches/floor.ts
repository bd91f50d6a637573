import { addDays, type Day, daysBetween } from "@/lib/base/days";
import { count, counted, dayName, pairName, percent } from "@/lib/base/format";
import { mergeDays } from "@/lib/figures/pairs/days";
import { floorsOf } from "@/lib/figures/pairs/floor";
import { type ChangesOf, modelChangeFinder, suspectedChangeSentence } from "@/lib/figures/pairs/model-changes";
import { ADVICE } from "@/lib/figures/wording/advice";
import type { AlertFacts } from "@/lib/model/alerts";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { CheckerReport } from "@/lib/model/report";
import type { AlarmState } from "@/lib/stats/alarm";
import { alarmEnding } from "./alarm-ending";
import { type Condition, conditionKey, type Ending, newCondition } from "./condition";
import { type DayTrials, during, type Stretch, sinceTheDrop, stretchFrom } from "./stretch";
import { NOT_IN_REPORT, pairOf, type Watch, type WatchContext, type WatchedPair } from "./watch";

const PAIR = "floor_breach";
const CHECKER = "checker_breach";

/** The floor's alarm, for each pair and panel, and for each checker over all its makers. */
export const watchFloors: Watch = (context) => {
  const changesOf = modelChangeFinder(context.db, context.config, context.today);
  return {
    conditions: [
      ...[...context.pairs.values()].flatMap((pair) => pairBreach(context, pair, changesOf) ?? []),
      ...context.report.checkers.flatMap((row) => checkerBreach(context, row) ?? []),
    ],
    endingOf: (facts) => (facts.kind === PAIR ? pairEnding(context, facts) : checkerEnding(context, facts)),
  };
};

function pairBreach(
  { today, open, report }: WatchContext,
  pair: WatchedPair,
  changesOf: ChangesOf,
): Condition | undefined {
  const { maker, checker, alarm, diagnosis } = pair.report;
  if (!alarm.since) return undefined;
  const { claimed, window, sentence } = theDrop([pair], alarm.since);
  const { cause, next } = ADVICE[diagnosis];
  const change = suspectedChangeSentence(changesOf(pair.report), alarm.since);
  const toldOfChecker =
    open.has(conditionKey(CHECKER, checker)) &&
    report.checkers.some((row) => row.checker === checker && row.alarm.open);
  return newCondition(PAIR, [maker, checker], {
    subject: pairName(pair.report),
    title: `${pairName(pair.report)} is in breach of its floor`,
    about: { maker, checker },

    evidence: evidenceHref({ maker, checker, counted: "decided", ...window }),
    since: alarm.since,
    claimed,
    summary: [`The alarm opened on ${dayName(alarm.since)}.`, sentence, change, cause].filter(Boolean).join(" "),
    next,
    held: isTooNew([pair], alarm.since, today) || toldOfChecker,
  });
}

function checkerBreach(context: WatchContext, { checker, makers, alarm }: CheckerReport): Condition | undefined {
  const { since } = alarm;
  if (!since) return undefined;
  const pairs = pairsOf(context, checker);
  const { claimed, window, sentence } = theDrop(pairs, since);
  // A pair that was retired with its alarm open explains nothing that came later.
  const showsInAPair = pairs.some(({ report }) => report.alarm.open && (report.last_active ?? "") >= since);
  return newCondition(CHECKER, [checker], {
    subject: checker,
    title: `${checker} is in breach of its floor, over its ${counted(makers.length, "maker")} together`,
    about: { checker },

    evidence: evidenceHref({ checker, counted: "decided", ...window }),
    since,
    claimed,
    summary: `The alarm opened on ${dayName(since)}. ${sentence} ${ADVICE.unexplained.cause}`,
    held: showsInAPair || isTooNew(pairs, since, context.today),
  });
}

function pairEnding(context: WatchContext, facts: AlertFacts): Ending {
  const pair = pairOf(context, facts);
  if (!pair?.report.last_active) return NOT_IN_REPORT;
  return ending(facts, pair.report.alarm, [pair], context.today);
}

function checkerEnding(context: WatchContext, facts: AlertFacts): Ending {
  const row = context.report.checkers.find(({ checker }) => checker === facts.about.checker);
  if (!row) return NOT_IN_REPORT;
  return ending(facts, row.alarm, pairsOf(context, row.checker), context.today);
}

function ending(facts: AlertFacts, alarm: AlarmState, pairs: WatchedPair[], today: Day): Ending {
  const trials = trialsOf(pairs);
  const lastWeek = stretchFrom(trials, addDays(trials.at(-1)?.day ?? today, -6));
  const figures = sentenceOf(lastWeek, floorOn(pairs, today));
  return alarmEnding(facts, { alarm, claimedOn: (day) => floorOn(pairs, day), figures }, today);
}

function theDrop(pairs: WatchedPair[], since: Day) {
  const claimed = floorOn(pairs, since) ?? 0;
  const stretch = sinceTheDrop(trialsOf(pairs), claimed, since);
  return { claimed, window: stretch?.window, sentence: sentenceOf(stretch, claimed) };
}

function sentenceOf(stretch: Stretch | undefined, floor: number | null): string {
  if (!stretch) return "It has decided nothing.";
  const { window, n, k } = stretch;
  const against = floor === null ? "" : `, against a floor of ${percent(floor)}`;
  return `${during(window)} it disagreed on ${count(k)} of ${counted(n, "proposal")} (${percent(k / n)})${against}.`;
}

/** `min_days` counts whole days, which leaves out both the day that the alarm opened and today. */
function isTooNew(pairs: WatchedPair[], since: Day, today: Day): boolean {
  const minDays = Math.min(...pairs.map(({ history }) => history.settings.min_days ?? 0));
  return minDays > 0 && daysBetween(since, today) <= minDays;
}

function floorOn(pairs: WatchedPair[], day: Day): number | null {
  const floors = pairs.flatMap(({ history }) => floorsOf(history.settings.claims)(day) ?? []);
  return floors.length > 0 ? Math.min(...floors) : null;
}

function pairsOf({ pairs }: WatchContext, checker: string): WatchedPair[] {
  return [...pairs.values()].filter(({ history }) => history.checker === checker && history.days.length > 0);
}

function trialsOf(pairs: WatchedPair[]): DayTrials[] {
  const days = mergeDays(pairs.map(({ history }) => history.days));
  return days.flatMap(({ day, decided, disagreed }) => (decided > 0 ? { day, n: decided, k: disagreed } : []));
}
