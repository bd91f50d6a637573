import { sumOf } from "@/lib/base/collections";
import type { Day } from "@/lib/base/days";
import { lastDays } from "@/lib/base/window";
import { floorOf } from "@/lib/model/config/pairs";
import type { Claim } from "@/lib/model/config/schema";
import type { FloorReport } from "@/lib/model/report";
import { runAlarm } from "@/lib/stats/alarm";
import { binomialLowerTail } from "@/lib/stats/binomial";
import { isUnder } from "@/lib/stats/is-under";
import { rate } from "@/lib/stats/rate";
import { statusOf, verdictsNeeded } from "@/lib/stats/status";
import type { ReportContext } from "./context";
import { countsIn, type DayCounts, daysIn } from "./days";

/** The floor on a day, or null where nothing was claimed for it. */
export type FloorOn = (day: Day) => number | null;

/** Holds a run of daily counts against its floor. */
export function floorReport(
  days: readonly DayCounts[],
  floorOn: FloorOn,
  { window, config }: Pick<ReportContext, "window" | "config">,
): FloorReport {
  const verdicts = countsIn(days, window);
  const { decided, disagreed } = verdicts;
  const floor = meanFloor(daysIn(days, window), floorOn) ?? floorOn(window.to);
  const alarm = runAlarm(claimedDays(days, floorOn), { falseAlarmsPerYear: config.alerts.false_alarms_per_year });
  const status = statusOf({ floor, decided, disagreed, alarmOpen: alarm.open });
  const fallsShort = floor !== null && decided > 0 && isUnder(disagreed / decided, floor);
  const recent = status === "insufficient" ? countsIn(days, lastDays(90, window.to)) : null;
  return {
    status,
    floor,
    verdicts,
    disagreement: rate(disagreed, decided),
    p_value: fallsShort ? binomialLowerTail(disagreed, decided, floor) : null,
    verdicts_needed: recent && floor !== null ? verdictsNeeded(floor, decided) : null,
    last_90_days: recent && { verdicts: recent, disagreement: rate(recent.disagreed, recent.decided) },
    alarm,
    last_active: days.at(-1)?.day ?? null,
  };
}

function claimedDays(days: readonly DayCounts[], floorOn: FloorOn) {
  const claimed = [];
  for (const { day, decided, disagreed } of days) {
    const floor = floorOn(day);
    if (floor !== null && decided > 0) claimed.push({ day, n: decided, k: disagreed, floor });
  }
  return claimed;
}

/** Weighted by verdicts, for a window in which the claims change. */
function meanFloor(days: readonly DayCounts[], floorOn: FloorOn): number | null {
  const claimed = claimedDays(days, floorOn);
  if (claimed.length === 0) return null;
  const mean = sumOf(claimed, ({ n, floor }) => n * floor) / sumOf(claimed, ({ n }) => n);
  return Number(mean.toPrecision(12));
}

export function floorsOf(claims: readonly Claim[] = []): FloorOn {
  const floors = claims.map((claim) => ({ from: claim.from ?? "", floor: floorOf(claim) }));
  return (day) => floors.findLast(({ from }) => from <= day)?.floor ?? null;
}

/** A panel clears its floor only if it decided most proposals, and would clear it had every open one passed. */
export function withMissingVotes(held: FloorReport): FloorReport {
  const { decided, disagreed, undecided } = held.verdicts;
  if (held.status !== "ok" || held.floor === null) return held;
  const isInDoubt = undecided > decided || isUnder(disagreed / (decided + undecided), held.floor);
  return isInDoubt ? { ...held, status: "insufficient" } : held;
}
