import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { memoized } from "@/lib/base/collections";
import type { Day } from "@/lib/base/days";
import { addDays, dayOf, daysBetween, earliest } from "@/lib/base/days";
import { lastDays } from "@/lib/base/window";
import { observeIndependence } from "@/lib/figures/independence/observe";
import type { DayCounts } from "@/lib/figures/pairs/days";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { pairHistory } from "@/lib/figures/pairs/history";
import { TOLERATED_ERRORS } from "@/lib/figures/pairs/latest";
import { severityOf } from "@/lib/model/catalogue/states";
import { pairKey } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import type { Finding, PairReport } from "@/lib/model/report";
import { CAP_DAYS, fitsState } from "./state";

/** When a failing pair's trouble began. Null for one that is not failing, or whose low catch rate no alarm has dated. */
export function stateSince(db: Db, config: Config, pair: PairReport): Day | null {
  const history = pairHistory(db, config, pair, pair.recent.latest.days.to);
  return history ? sinceFinder(db, config, [history], [pair])(pair) : null;
}

/** The same for several pairs. Of those that are not independent, only the `searched` get a day, and they share the reading of the logs. */
export function sinceFinder(
  db: Db,
  config: Config,
  all: readonly PairHistory[],
  searched: readonly PairReport[],
): (pair: PairReport) => Day | null {
  const byPair = new Map(all.map((history) => [pairKey(history), history]));
  const histories = searched.flatMap((pair) => (pair.state === "not_independent" && byPair.get(pairKey(pair))) || []);
  const findingsIn = memoized((from: Day, to: Day) => {
    return observeIndependence({ db, config, histories, window: { from, to }, changesOf: () => [] }).findings;
  });

  return (pair) => {
    const { state, alarm, drop_alarm, catch_alarm, current, recent } = pair;
    const days = (byPair.get(pairKey(pair))?.days ?? []).filter(({ day }) => day <= recent.latest.days.to);
    const fall = alarm.began ?? drop_alarm.began;
    // A change of model that came just before a fall is where the fall began.
    const withChange = (began: Day | null) =>
      began && (current.change ? earliest(began, current.since ?? began) : began);
    // A panel may be in a state that is only its member's.
    if (!severityOf(state) || !fitsState(state, pair, recent.latest.days.to)) return null;

    switch (state) {
      case "rubber_stamp":
      case "breach":
      case "dropped":
        return withChange(fall ?? catch_alarm.began);
      case "indiscriminate":
      case "overclaimed":
        return withChange(catch_alarm.began);
      case "undecided":
        return runStart(days, ({ decided, undecided }) => undecided > TOLERATED_ERRORS * (decided + undecided));
      case "rejects_everything":
        return runStart(days, ({ decided, disagreed }) => decided === disagreed);
      case "silent":
        return recent.silence?.since ? dayOf(Date.parse(recent.silence.since), config.timezone) : null;
      case "not_independent": {
        const event = firstOfBreach(pair, days[0]?.day, findingsIn);
        const at = query<number>(db, "SELECT at FROM events WHERE seq = ?")
          .pluck()
          .get(event ?? 0);
        return at === undefined ? null : dayOf(at, config.timezone);
      }
      default:
        return recent.failing_models[0]?.days.from ?? dipStart(days, recent.floor ?? 0);
    }
  };
}

/** The first of the latest days that all fit, or the last day where only part of it does. */
function runStart(days: readonly DayCounts[], fits: (day: DayCounts) => boolean): Day | null {
  return (days[days.findLastIndex((day) => !fits(day)) + 1] ?? days.at(-1))?.day ?? null;
}

/** The day from which its rejections fall furthest short of the floor, all told. */
function dipStart(days: readonly DayCounts[], floor: number): Day | null {
  let [start, shortfall, greatest]: [Day | null, number, number] = [null, 0, 0];
  for (const { day, decided, disagreed } of days.toReversed()) {
    shortfall += floor * decided - disagreed;
    if (shortfall > greatest) [start, greatest] = [day, shortfall];
    // Earlier days have made the dip up, so anything before them is another one.
    if (start && shortfall < 0) break;
  }
  return start;
}

/**
 * The event that began a pair's lack of independence. Reading a gate's whole log would be slow, so this doubles its steps
 * back, a fortnight at first, until it meets a clean one, and then halves the gap. It can step over a clean spell.
 */
function firstOfBreach(pair: PairReport, firstDay: Day | undefined, findingsIn: (from: Day, to: Day) => Finding[]) {
  const lastDay = pair.recent.latest.days.to;
  const firstIn = (fortnightsBack: number) => {
    const { from, to } = lastDays(CAP_DAYS, addDays(lastDay, -CAP_DAYS * fortnightsBack));
    const isOwn = ({ kind, maker, checker }: Finding) =>
      maker === pair.maker && checker === pair.checker && pair.recent.caps.includes(kind);
    return findingsIn(from, to).find(isOwn)?.events[0];
  };

  let [failing, clean] = [0, Math.floor(daysBetween(firstDay ?? lastDay, lastDay) / CAP_DAYS) + 1];
  for (let step = 1; clean - failing > 1; step *= 2) {
    const next = failing + Math.min(step, Math.floor((clean - failing) / 2));
    if (firstIn(next) === undefined) clean = next;
    else failing = next;
  }
  return firstIn(failing);
}
