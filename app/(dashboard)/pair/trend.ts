import type { Db } from "@/db/connection";
import { dayOf, earliest, latest } from "@/lib/base/days";
import { dayName } from "@/lib/base/format";
import { contains, lastDays, type Window } from "@/lib/base/window";
import { changeFinder } from "@/lib/figures/pairs/changes";
import { floorsOf } from "@/lib/figures/pairs/floor";
import { pairHistory } from "@/lib/figures/pairs/history";
import { disagreementSeries } from "@/lib/figures/pairs/series";
import type { Config } from "@/lib/model/config/schema";
import type { PairReport } from "@/lib/model/report";

/** A week alone shows no trend, so a short window is drawn with the days that led up to it. */
const CONTEXT_DAYS = 90;

export type Trend = ReturnType<typeof trendOf>;

/** A pair's disagreement over time, with its alarms and changes. Undefined where it has no verdicts. */
export function trendOf(db: Db, config: Config, pair: PairReport, window: Window, now: number) {
  const history = pairHistory(db, config, pair, window.to);
  const first = history?.days[0]?.day;
  if (!history || !first) return undefined;

  // Days still to come are no gap in the data.
  const to = earliest(window.to, latest(dayOf(now, config.timezone), history.days.at(-1)?.day));
  const span = { from: latest(first, earliest(window.from, lastDays(CONTEXT_DAYS, to).from)), to };
  const changes = changeFinder(db, config, span.to)(history).filter(({ day }) => contains(span, day));
  const alarms = [
    ...pair.alarm.spans.map((one) => ({ ...one, name: "alarm" })),
    // While both are open, the floor's alarm says it all.
    ...pair.drop_alarm.spans
      .filter(({ cleared }) => cleared || !pair.alarm.open)
      .map((one) => ({ ...one, name: "drop alarm" })),
  ].filter(({ cleared }) => (cleared ?? span.to) >= span.from);
  const moments = [
    ...changes.map(({ day, role, what, from, to }) => ({
      day,
      text: `The ${role}'s ${what} changed from ${from} to ${to}.`,
    })),
    ...alarms.map(({ name, began, opened, cleared, accepted }) => ({
      day: opened,
      text: cleared
        ? `The ${name} opened, and ${accepted ? "the new rate was accepted" : "cleared"} on ${dayName(cleared)}.`
        : `The ${name} opened, on a fall that began about ${dayName(began)}.`,
    })),
  ].sort((a, b) => a.day.localeCompare(b.day));

  return {
    ...disagreementSeries(history.days, floorsOf(history.settings.claims), span),
    span,
    /** Where the chosen window starts, if the chart reaches further back. */
    chosenFrom: span.from < window.from && window.from <= to ? window.from : undefined,
    alarms: alarms.map(({ opened, cleared }) => ({ from: latest(opened, span.from), to: cleared ?? span.to })),
    changes: changes.map(({ day }) => day),
    moments,
  };
}
