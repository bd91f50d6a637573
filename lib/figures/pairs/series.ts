import { DateTime } from "luxon";
import { sumOf } from "@/lib/base/collections";
import { addDays, daysBetween, earliest } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import { type Rate, rate } from "@/lib/stats/rate";
import { countsIn, type DayCounts, daysIn } from "./days";
import type { FloorOn } from "./floor";

const UNIT_DAYS = { day: 1, week: 7, month: 30, quarter: 91, year: 365 };
export type Unit = keyof typeof UNIT_DAYS;

const MOST_BUCKETS = 100;
const FEWEST_BUCKETS = 10;
/** With fewer disagreements than this to expect in a bucket, the line is mostly noise. */
const READABLE_DISAGREEMENTS = 5;

export interface Bucket extends Window {
  decided: number;
  disagreed: number;
  disagreement: Rate | null;
  /** As claimed on the bucket's last day. */
  floor: number | null;
}

/** Disagreement over a span, in calendar buckets that suit its length and volume. Buckets with no verdicts are kept. */
export function disagreementSeries(
  days: readonly DayCounts[],
  floorOn: FloorOn,
  span: Window,
): { unit: Unit; buckets: Bucket[] } {
  const unit = unitFor(daysIn(days, span), floorOn(span.to) ?? 0, daysBetween(span.from, span.to) + 1);
  const buckets: Bucket[] = [];
  for (let from = span.from; from <= span.to; ) {
    const end = DateTime.fromISO(from, { zone: "UTC" }).endOf(unit).toFormat("yyyy-MM-dd");
    const to = earliest(end, span.to);
    const { decided, disagreed } = countsIn(days, { from, to });
    buckets.push({ from, to, decided, disagreed, disagreement: rate(disagreed, decided), floor: floorOn(to) });
    if (to === span.to) break;
    from = addDays(to, 1);
  }
  return { unit, buckets };
}

/** The finest unit that is neither crowded nor thin, short of leaving too few buckets to show a trend. */
function unitFor(active: readonly DayCounts[], floor: number, length: number): Unit {
  const expected = Math.max(
    sumOf(active, ({ disagreed }) => disagreed),
    floor * sumOf(active, ({ decided }) => decided),
  );
  const units = Object.entries(UNIT_DAYS) as [Unit, number][];
  const fitting = units.find(([, size], index) => {
    if (length / size > MOST_BUCKETS) return false;
    const coarser = units[index + 1]?.[1] ?? Number.POSITIVE_INFINITY;
    const perBucket = expected / Math.min(active.length, length / size);
    return perBucket >= READABLE_DISAGREEMENTS || length / coarser < FEWEST_BUCKETS;
  });
  return fitting?.[0] ?? "year";
}
