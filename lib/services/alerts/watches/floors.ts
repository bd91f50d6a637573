import type { Day } from "@/lib/base/days";
import { addDays, daysBetween } from "@/lib/base/days";
import { dayName, percent } from "@/lib/base/format";
import { lastDays } from "@/lib/base/window";
import { daysIn } from "@/lib/figures/pairs/days";
import type { FloorOn } from "@/lib/figures/pairs/floor";
import { floorsOf, lowestFloor, meanFloor, ratesIn } from "@/lib/figures/pairs/floor";
import type { AlertFacts } from "@/lib/model/alerts";
import { compareStates, STATES } from "@/lib/model/catalogue/states";
import type { AlarmState } from "@/lib/stats/alarm";
import { isUnder } from "@/lib/stats/is-under";
import type { Ending } from "./condition";
import { conditionKey } from "./condition";
import { decidedEvents, figuresOf, isIn, isUnexplained, pairsOf, watchFamily } from "./family";
import type { Watch, WatchContext, WatchedPair } from "./watch";
import { NOT_IN_REPORT, withdrawn } from "./watch";

/** `min_days` counts whole days, which leaves out both the day that the alarm opened and today. */
function isTooNew({ today }: WatchContext, pairs: WatchedPair[], since: Day | null): boolean {
  const minDays = Math.min(...pairs.map(({ history }) => history.settings.min_days ?? 0));
  return minDays > 0 && daysBetween(since ?? today, today) <= minDays;
}

const floorOver = (pairs: WatchedPair[]) => lowestFloor(pairs.map(({ history }) => floorsOf(history.settings.claims)));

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
