import type { Day } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import { lastDays } from "@/lib/base/window";
import { floorOf } from "@/lib/model/config/pairs";
import type { Claim, Config } from "@/lib/model/config/schema";
import type { FloorReport } from "@/lib/model/report";
import type { AlarmState, DailyCount } from "@/lib/stats/alarm";
import { runAlarm } from "@/lib/stats/alarm";
import { binomialLowerTail } from "@/lib/stats/binomial";
import { runDropAlarm } from "@/lib/stats/drop-alarm";
import { isUnder } from "@/lib/stats/is-under";
import { rate } from "@/lib/stats/rate";
import { statusOf, verdictsNeeded } from "@/lib/stats/status";
import type { ReportContext } from "./context";
import type { DayCounts } from "./days";
import { countsIn, daysIn, mergeDays } from "./days";

/** The floor on each day, or null where nothing was claimed for it. */
export interface FloorOn {
  (day: Day): number | null;
  /** The days on which it changes. */
  changes: Day[];
}

export function floorsOf(claims: readonly Claim[] = []): FloorOn {
  const floors = claims.map((claim) => ({ from: claim.from ?? "", floor: floorOf(claim) }));
  const changes = floors.flatMap(({ from }) => from || []);
  return Object.assign((day: Day) => floors.findLast(({ from }) => from <= day)?.floor ?? null, { changes });
}

/** The lowest of several floors. Those with no claims are skipped, or one stray name would switch the alarm off. */
export function lowestFloor(floors: FloorOn[]): FloorOn {
  const lowest = (day: Day) => {
    const floor = floors.reduce((low, floorOn) => Math.min(low, floorOn(day) ?? low), Number.POSITIVE_INFINITY);
    return Number.isFinite(floor) ? floor : null;
  };
  return Object.assign(lowest, { changes: [...new Set(floors.flatMap(({ changes }) => changes))] });
}

/** Holds a run of daily counts against its floor, and against its own past. */
export function floorReport(
  days: readonly DayCounts[],
  floorOn: FloorOn,
  accepted: Day[],
  { window, config }: Pick<ReportContext, "window" | "config">,
): FloorReport {
  const alarm = floorAlarm(days, floorOn, window.to, config);
  const rates = ratesIn(days, window, meanFloor(daysIn(days, window), floorOn) ?? floorOn(window.to), alarm.open);
  const { status, floor, verdicts } = rates;
  const recent = status === "insufficient" ? countsIn(days, lastDays(90, window.to)) : null;
  return {
    ...rates,
    verdicts_needed: recent && floor !== null ? verdictsNeeded(floor, verdicts.decided) : null,
    last_90_days: recent && { verdicts: recent, disagreement: rate(recent.disagreed, recent.decided) },
    alarm,
    drop_alarm: runDropAlarm(days.map(dailyCount), accepted, {
      falseAlarmsPerYear: config.alerts.false_alarms_per_year,
    }),
    last_active: days.at(-1)?.day ?? null,
  };
}

/** As it stood at the end of the day `to`, which `days` do not go past. */
export function floorAlarm(days: readonly DayCounts[], floorOn: FloorOn, to: Day, config: Config): AlarmState {
  // A lowered claim takes effect on its own day, whether or not that has verdicts.
  const claimDays = floorOn.changes.flatMap((day) =>
    day <= to ? { day, decided: 0, disagreed: 0, undecided: 0 } : [],
  );
  const all = floorOn(to) === null ? [] : claimDays.length > 0 ? mergeDays([days, claimDays]) : days;
  const claimed = all.map((counts) => ({
    day: counts.day,
    n: counts.decided,
    k: counts.disagreed,
    floor: floorOn(counts.day) ?? 0,
  }));
  return runAlarm(claimed, { falseAlarmsPerYear: config.alerts.false_alarms_per_year });
}

/** The counts of some days, and where they stand against a floor. */
export function ratesIn(days: readonly DayCounts[], span: Window, floor: number | null, alarmOpen: boolean) {
  const verdicts = countsIn(days, span);
  const { decided, disagreed } = verdicts;
  const fallsShort = floor !== null && decided > 0 && isUnder(disagreed / decided, floor);
  return {
    status: statusOf({ floor, decided, disagreed, alarmOpen }),
    floor,
    verdicts,
    disagreement: rate(disagreed, decided),
    p_value: fallsShort ? binomialLowerTail(disagreed, decided, floor) : null,
  };
}

/** Weighted by verdicts, for days in which the claims change. Null where none of them has both. */
export function meanFloor(days: readonly DayCounts[], floorOn: FloorOn): number | null {
  let [verdicts, expected] = [0, 0];
  for (const { day, decided } of days) {
    const floor = floorOn(day);
    if (floor === null) continue;
    verdicts += decided;
    expected += decided * floor;
  }
  return verdicts === 0 ? null : Number((expected / verdicts).toPrecision(12));
}

/** A panel clears its floor only if it decided most proposals, and would clear it had every open one passed. */
export function withMissingVotes<Held extends Pick<FloorReport, "status" | "floor" | "verdicts">>(held: Held): Held {
  const { decided, disagreed, undecided } = held.verdicts;
  if (held.status !== "ok" || held.floor === null) return held;
  const isInDoubt = undecided > decided || isUnder(disagreed / (decided + undecided), held.floor);
  return isInDoubt ? { ...held, status: "insufficient" } : held;
}

function dailyCount({ day, decided, disagreed }: DayCounts): DailyCount {
  return { day, n: decided, k: disagreed };
}
