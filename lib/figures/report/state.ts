import type { Day } from "@/lib/base/days";
import { addDays, earliest, latest } from "@/lib/base/days";
import { lastDays } from "@/lib/base/window";
import { catchEvidence } from "@/lib/figures/canaries/claim";
import type { DayCounts } from "@/lib/figures/pairs/days";
import { daysIn } from "@/lib/figures/pairs/days";
import type { FloorOn } from "@/lib/figures/pairs/floor";
import { meanFloor, ratesIn, withMissingVotes } from "@/lib/figures/pairs/floor";
import type { State } from "@/lib/model/catalogue/states";
import { compareStates, STATE_NAMES } from "@/lib/model/catalogue/states";
import type { CheckerReport, FloorReport, PairReport, RecentRates } from "@/lib/model/report";
import { isIndiscriminate } from "@/lib/stats/diagnosis";

/** How far back a state looks for canaries and labels, and for verdicts where a week has too few. */
export const SAMPLE_DAYS = 90;
/** How far back it looks for a breach of independence. */
export const CAP_DAYS = 14;
/** A pair that the config does not list stops being missed after this many days without a verdict. */
export const DORMANT_DAYS = 56;
const SIGNIFICANT = 0.05;

interface Judgeable {
  days: readonly DayCounts[];
  floorOn: FloorOn;
  held: FloorReport;
  isPanel: boolean;
  /** The first day of the current stint. */
  since?: Day;
}

/**
 * The disagreement that a state rests on. It is that of the last 7 days with verdicts, or of up to 90 where an alarm is open
 * or the week leaves it in doubt. It never depends on where the report's window starts.
 */
export function recentRates(
  { days, floorOn, held, isPanel, since }: Judgeable,
  lastDay: Day,
): Omit<RecentRates, "latest"> {
  const to = days.findLast(({ decided }) => decided > 0)?.day ?? lastDay;
  const over = (length: number, first?: Day) => {
    const span = { from: latest(lastDays(length, to).from, since, first, days[0]?.day), to };
    // A claim that has been lowered was withdrawn, and one that has been raised holds only from its own day.
    const [now, then] = [floorOn(lastDay), meanFloor(daysIn(days, span), floorOn)];
    const rates = ratesIn(days, span, now === null ? null : Math.min(now, then ?? now), held.alarm.open);
    return { days: span.from <= span.to ? span : null, ...(isPanel ? withMissingVotes(rates) : rates) };
  };
  if (held.alarm.open || held.drop_alarm.open)
    return over(SAMPLE_DAYS, since ?? earliest(to, held.alarm.began ?? undefined, held.drop_alarm.began ?? undefined));

  const week = over(7);
  if (week.status !== "insufficient" && (week.status !== "below" || isPlainlyBelow(week))) return week;
  // The days of an alarm that has cleared say nothing about now.
  const longer = over(SAMPLE_DAYS, held.alarm.spans.at(-1)?.cleared ?? undefined);
  return week.status === "insufficient" || isPlainlyBelow(longer) ? longer : week;
}

type Unjudged = Omit<PairReport, "state">;

/** When each state fits a pair, going by its own figures. */
const FITS: Record<State, (pair: Unjudged, lastDay: Day) => boolean> = {
  rubber_stamp: ({ diagnosis }) => diagnosis === "rubber_stamp",
  breach: ({ alarm }) => alarm.open,
  dropped: ({ drop_alarm }) => drop_alarm.open,
  undecided: ({ recent }) => recent.latest.failing,
  rejects_everything: ({ recent }) => recent.rejects_everything,
  indiscriminate: ({ recent }) => catchEvidence(recent).some(isIndiscriminate),
  overclaimed: ({ diagnosis }) => diagnosis === "overclaimed",
  not_independent: ({ recent }) => recent.caps.length > 0,
  silent: (pair, lastDay) => pair.recent.silence !== null && !isDormant(pair, lastDay),
  below: (pair, lastDay) =>
    (isPlainlyBelow(pair.recent) || pair.recent.failing_models.length > 0) && !isDormant(pair, lastDay),
  dormant: isDormant,
  unclaimed: ({ claims }) => claims === null,
  insufficient: ({ diagnosis, recent }) =>
    recent.status === "insufficient" ||
    recent.status === "silent" ||
    (diagnosis === "corroborated" && (recent.gaps.length > 0 || recent.repeats || recent.may_be_failures)),
  untested: ({ diagnosis, recent }) => diagnosis !== "corroborated" || recent.surge,
  sound: () => true,
};

export function fitsState(state: State, pair: Unjudged, lastDay: Day): boolean {
  return FITS[state](pair, lastDay);
}

/** A pair's state before a panel's seats are taken into account. */
export function ownState(pair: Unjudged, lastDay: Day): State {
  return STATE_NAMES.find((state) => FITS[state](pair, lastDay)) ?? "sound";
}

/** What all of a checker's verdicts together can show. Catch rates and independence belong to its pairs. */
export function pooledState({ alarm, drop_alarm }: FloorReport, recent: RecentRates): State | null {
  if (alarm.open) return "breach";
  if (drop_alarm.open) return "dropped";
  if (recent.latest.failing) return "undecided";
  return recent.latest.verdicts > 0 && isPlainlyBelow(recent) ? "below" : null;
}

/** Worst state first, and within one, the furthest under its floor, then the busiest. */
export function worstPairFirst(a: Pick<PairReport, "state"> & { recent: RecentRates }, b: typeof a): number {
  return (
    compareStates(a.state, b.state) ||
    (a.recent.p_value ?? 1) - (b.recent.p_value ?? 1) ||
    b.recent.verdicts.decided - a.recent.verdicts.decided
  );
}

function isPlainlyBelow({ p_value }: Pick<RecentRates, "p_value">): boolean {
  return p_value !== null && p_value <= SIGNIFICANT;
}

function isDormant({ configured, last_active, recent }: Unjudged, lastDay: Day): boolean {
  return !configured && recent.silence !== null && (last_active ?? "") <= addDays(lastDay, -DORMANT_DAYS);
}

/** Whether a pair shows what its checker's verdicts show together. One that was retired explains nothing that came later. */
export function explainsPooled(pair: PairReport, { pooled_state, alarm, drop_alarm, recent }: CheckerReport): boolean {
  const since = alarm.since ?? drop_alarm.since ?? recent.latest.days.from;
  if (!pooled_state || (pair.last_active ?? "") < since) return false;
  return pooled_state === "breach" ? pair.alarm.open : compareStates(pair.state, pooled_state) <= 0;
}
