import type { Day } from "@/lib/base/days";
import { addDays, daysBetween } from "@/lib/base/days";
import { count, counted, dayName, percent } from "@/lib/base/format";
import { lastDays } from "@/lib/base/window";
import { measuredCatch } from "@/lib/figures/canaries/claim";
import { daysIn } from "@/lib/figures/pairs/days";
import type { FloorOn } from "@/lib/figures/pairs/floor";
import { floorsOf, lowestFloor, meanFloor, ratesIn } from "@/lib/figures/pairs/floor";
import { TOLERATED_ERRORS } from "@/lib/figures/pairs/latest";
import { CAP_DAYS, explainsPooled, fitsState, ownState } from "@/lib/figures/report/state";
import { checkerProse, pairProse, textOf } from "@/lib/figures/wording/sentences";
import type { AlertFacts } from "@/lib/model/alerts";
import type { State } from "@/lib/model/catalogue/states";
import { compareStates, STATES } from "@/lib/model/catalogue/states";
import { claimOn } from "@/lib/model/config/pairs";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import type { CheckerReport, PairReport } from "@/lib/model/report";
import type { AlarmState } from "@/lib/stats/alarm";
import { CATCH_MARGIN } from "@/lib/stats/diagnosis";
import { isUnder } from "@/lib/stats/is-under";
import type { Ending } from "./condition";
import { conditionKey } from "./condition";
import { watchFamily } from "./family";
import type { Watch, WatchContext, WatchedPair } from "./watch";
import { NOT_IN_REPORT, withdrawn } from "./watch";

/** Only the state that a pair is in opens an alert. A panel's opens none where a seat is as bad, since that has its own. */
function isIn({ today }: WatchContext, { report }: WatchedPair, ...states: State[]): boolean {
  const own = ownState(report, today);
  return states.includes(own) && !report.recent.seats.some(({ state }) => compareStates(state, own) <= 0);
}

/** `min_days` counts whole days, which leaves out both the day that the alarm opened and today. */
function isTooNew({ today }: WatchContext, pairs: WatchedPair[], since: Day | null): boolean {
  const minDays = Math.min(...pairs.map(({ history }) => history.settings.min_days ?? 0));
  return minDays > 0 && daysBetween(since ?? today, today) <= minDays;
}

function pairsOf({ pairs }: WatchContext, { checker }: CheckerReport): WatchedPair[] {
  return [...pairs.values()].filter(({ report }) => report.checker === checker);
}

function isUnexplained(context: WatchContext, row: CheckerReport, state: State): boolean {
  return row.pooled_state === state && !pairsOf(context, row).some(({ report }) => explainsPooled(report, row));
}

const floorOver = (pairs: WatchedPair[]) => lowestFloor(pairs.map(({ history }) => floorsOf(history.settings.claims)));
const decidedEvents = ({ recent }: PairReport | CheckerReport): EvidenceFilter => ({
  counted: "decided",
  ...recent.days,
});

function figuresOf({ report }: WatchContext, subject: PairReport | CheckerReport): string {
  return textOf("maker" in subject ? pairProse(subject, report) : checkerProse(subject));
}

export const watchFloors: Watch = (context) =>
  watchFamily(context, {
    kind: "floor_breach",
    kindOf: (_, isForMany) => (isForMany ? "checker_breach" : "floor_breach"),
    state: "breach",
    holds: ({ report }) => report.alarm.open,
    opens: (pair) =>
      isIn(context, pair, "rubber_stamp", "breach") && !isTooNew(context, [pair], pair.report.alarm.since),
    pooled: {
      holds: ({ alarm }) => alarm.open,
      opens: (row) =>
        isUnexplained(context, row, "breach") && !isTooNew(context, pairsOf(context, row), row.alarm.since),
    },
    factsOf(pairs, row) {
      const since = (row ?? pairs[0]?.report)?.alarm.since ?? undefined;
      return { since, claimed: floorOver(pairs)(since ?? context.today) ?? undefined };
    },
    evidenceOf: decidedEvents,
    ending(facts, { report, pairs }) {
      if (!report.last_active) return NOT_IN_REPORT;
      return alarmEnding(facts, report.alarm, floorOver(pairs), context.today, figuresOf(context, report));
    },
  });

export const watchDrops: Watch = (context) => {
  const isCovered = (alarm: AlarmState, pairs: WatchedPair[]) => alarm.open && !isTooNew(context, pairs, alarm.since);
  return watchFamily(context, {
    kind: "dropped",
    state: "dropped",
    holds: (pair) => pair.report.drop_alarm.open && !isCovered(pair.report.alarm, [pair]),
    opens: (pair) =>
      isIn(context, pair, "rubber_stamp", "dropped") &&
      !pair.report.alarm.open &&
      !isTooNew(context, [pair], pair.report.drop_alarm.since),
    pooled: {
      holds: (row) =>
        row.drop_alarm.open && !row.alarm.open && !pairsOf(context, row).some(({ report }) => report.alarm.open),
      opens: (row) =>
        isUnexplained(context, row, "dropped") && !isTooNew(context, pairsOf(context, row), row.drop_alarm.since),
    },
    factsOf: (pairs, row) => ({ since: (row ?? pairs[0]?.report)?.drop_alarm.since ?? undefined }),
    evidenceOf: decidedEvents,
    ending({ since = "" }, { report }) {
      const { open, spans } = report.drop_alarm;
      if (open)
        return {
          resolution: "superseded",
          isFinal: true,
          summary: "It is now under its floor too, which has an alert of its own.",
        };
      const { cleared, accepted } = spans.at(-1) ?? {};
      if (!cleared || cleared < since)
        return withdrawn("Counted again, on the data as it now stands, the drop alarm does not open.");
      if (accepted)
        return {
          resolution: "accepted",
          isFinal: true,
          summary: `The owner accepted the new rate on ${dayName(cleared)}.`,
        };
      return {
        resolution: "recovered",
        summary: `The drop alarm cleared on ${dayName(cleared)}. ${figuresOf(context, report)}`,
      };
    },
  });
};

/** Well under the half that opens the alert, so that it does not come and go. */
const RECOVERED_SHARE = 0.25;
const FEWEST_TO_RECOVER = 5;

export const watchUndecided: Watch = (context) =>
  watchFamily(context, {
    kind: "mostly_undecided",
    state: "undecided",
    holds: ({ report }) => report.recent.latest.failing,
    opens: (pair) => isIn(context, pair, "undecided"),
    pooled: {
      holds: ({ recent }) => recent.latest.failing,
      opens: (row) => isUnexplained(context, row, "undecided"),
    },
    evidenceOf: ({ recent }) => ({ counted: "undecided", ...recent.latest.days }),
    ending(_, { report }) {
      const { days, verdicts, undecided, errors } = report.recent.latest;
      if (!report.last_active) return NOT_IN_REPORT;
      if (
        verdicts < FEWEST_TO_RECOVER ||
        undecided > verdicts * RECOVERED_SHARE ||
        errors > verdicts * TOLERATED_ERRORS
      )
        return null;
      const summary = `Since ${dayName(days.from)}, ${count(undecided)} of its ${counted(verdicts, "verdict")} were errors or abstentions.`;
      return { resolution: "recovered", summary };
    },
  });

export const watchRejections: Watch = (context) =>
  watchFamily(context, {
    kind: "rejects_everything",
    state: "rejects_everything",
    holds: ({ report }) => report.recent.rejects_everything,
    opens: (pair) => isIn(context, pair, "rejects_everything"),
    evidenceOf: decidedEvents,
    ending(_, { report }) {
      const { decided, disagreed } = report.recent.verdicts;
      if (!report.last_active) return NOT_IN_REPORT;
      // One stray approval among rejections is no recovery.
      return decided - disagreed >= FEWEST_TO_RECOVER
        ? { resolution: "recovered", summary: `It approves again. ${figuresOf(context, report)}` }
        : null;
    },
  });

/** The catch alarm, and a measured catch rate that is too low or no better than chance. They share a cause. */
export const watchCatch: Watch = (context) => {
  const claimedOn = (pairs: WatchedPair[]) => (day: Day) =>
    claimOn(pairs[0]?.history.settings.claims, day)?.catch_rate ?? null;
  const fails = ({ diagnosis }: PairReport) => diagnosis === "rubber_stamp" || diagnosis === "overclaimed";
  return watchFamily(context, {
    kind: "catch_alarm",
    kindOf: ([worst]) =>
      worst?.catch_alarm.open ? "catch_alarm" : worst && !fails(worst) ? "indiscriminate" : "overclaimed",
    state: "overclaimed",
    holds: ({ report }) => fails(report) || fitsState("indiscriminate", report, context.today),
    opens: (pair) =>
      !pair.report.alarm.open &&
      !pair.report.drop_alarm.open &&
      isIn(context, pair, "rubber_stamp", "indiscriminate", "overclaimed"),
    factsOf: (pairs) => ({
      since: pairs[0]?.report.catch_alarm.since ?? undefined,
      claimed: claimedOn(pairs)(context.today) ?? undefined,
    }),
    evidenceOf(subject) {
      const { canaries, scope } = (subject as PairReport).recent;
      return canaries.bad > 0 ? { canary: "bad", ...scope.canaries } : { counted: "missed", ...scope.labels };
    },
    ending(facts, { report, pairs }) {
      const pair = report as PairReport;
      const figures = figuresOf(context, pair);
      if (pair.diagnosis === "corroborated" && !isUnder(pair.claims?.catch_rate ?? 0, facts.claimed ?? 0))
        return { resolution: "recovered", summary: figures };
      if (facts.claimed !== undefined && isUnder(claimedOn(pairs)(context.today) ?? 0, facts.claimed))
        return withdrawn("The claimed catch rate was lowered or removed.");
      const measured = measuredCatch(pair.recent)?.estimate;
      if (pair.current.change && (pair.current.since ?? "") >= (context.openedOn(facts) ?? "")) {
        return {
          ...withdrawn(`The checker has a new ${pair.current.cause}, and its trials start afresh.`),
          isFinal: true,
        };
      }
      // An interval that merely touches the claim again would close and open it with every canary.
      if (measured && isUnder(measured.rate ?? measured.high, (pair.claims?.catch_rate ?? 0) - CATCH_MARGIN))
        return null;
      return {
        resolution: "lapsed",
        summary: `Its canaries and labels no longer show it, though they do not yet prove the opposite. ${figures}`,
      };
    },
  });
};

export const watchIndependence: Watch = (context) =>
  watchFamily(context, {
    kind: "not_independent",
    state: "not_independent",
    holds: ({ report }) => report.recent.caps.length > 0,
    opens: (pair) => isIn(context, pair, "not_independent"),
    evidenceOf(subject) {
      const { maker, checker, recent } = subject as PairReport;
      const finding = context.report.findings.find(
        (other) => other.maker === maker && other.checker === checker && other.kind === recent.caps[0],
      );
      return { maker: undefined, checker: undefined, ...finding?.evidence };
    },
    ending(_, { report }) {
      if (!report.last_active) return NOT_IN_REPORT;
      if (report.recent.latest.verdicts === 0) return null;
      return { resolution: "lapsed", summary: `The logs of the last ${CAP_DAYS} days hold no axis at 0.` };
    },
  });

/** With `alerts.on_below`: the last seven days under the floor, with no test of significance. */
export const watchBelow: Watch = (context) => {
  const week = lastDays(7, context.today);
  const ratesOf = ({ report, history }: WatchedPair) => {
    const floorOn = floorsOf(history.settings.claims);
    return ratesIn(
      history.days,
      week,
      meanFloor(daysIn(history.days, week), floorOn) ?? floorOn(week.to),
      report.alarm.open,
    );
  };
  const isOn = context.config.alerts.on_below;
  return watchFamily(context, {
    kind: "below_floor",
    state: "below",
    holds: (pair) => isOn && ratesOf(pair).status === "below",
    opens: ({ report }) =>
      compareStates(report.state, "below") >= 0 && !context.open.has(conditionKey("floor_breach", report.checker)),
    factsOf: ([pair]) => ({
      since: context.today,
      claimed: (pair && ratesOf(pair).floor) ?? undefined,
      next: STATES.below.next,
    }),
    evidenceOf: () => ({ counted: "decided", ...week }),
    ending(facts, { report, pairs: [pair] }) {
      if (!isOn) return withdrawn("alerts.on_below was switched off.");
      const { floor, status } = pair ? ratesOf(pair) : { floor: null, status: "unclaimed" };
      if (floor === null) return withdrawn("The claims were removed, so there is no floor.");
      if (status !== "ok") return null;
      return isUnder(floor, facts.claimed ?? 0)
        ? withdrawn("The floor was lowered.")
        : { resolution: "recovered", summary: figuresOf(context, report) };
    },
  });
};

/** An alarm also closes when its claim is lowered or its data taken back, and that must not read as a recovery. */
function alarmEnding(facts: AlertFacts, alarm: AlarmState, floorOn: FloorOn, today: Day, figures: string): Ending {
  const since = facts.since ?? today;
  const cleared = alarm.spans.at(-1)?.cleared;
  const hasCleared = cleared && cleared > since;

  let before = facts.claimed ?? 0;
  for (let day = since; day <= (hasCleared ? cleared : today); day = addDays(day, 1)) {
    const claimed = floorOn(day);
    if (claimed === null) return withdrawn("The claims were removed, so there is no alarm.");
    if (isUnder(claimed, before))
      return withdrawn(`The claimed rate was lowered from ${percent(before)} to ${percent(claimed)}.`);
    before = claimed;
  }
  return hasCleared
    ? { resolution: "recovered", summary: `The alarm cleared on ${dayName(cleared)}. ${figures}` }
    : {
        resolution: "withdrawn",
        summary: `Counted again, on the data and settings as they now stand, the alarm does not open. ${figures}`,
      };
}
