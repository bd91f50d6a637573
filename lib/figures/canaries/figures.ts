import { groupBy } from "@/lib/base/collections";
import type { Day } from "@/lib/base/days";
import type { ReportContext } from "@/lib/figures/pairs/context";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { claimOn, pairKey } from "@/lib/model/config/pairs";
import type { Claim } from "@/lib/model/config/schema";
import type { CountsAs } from "@/lib/model/events/canary-counts";
import type { CanaryFigures } from "@/lib/model/report";
import { type AlarmDay, type AlarmState, runAlarm } from "@/lib/stats/alarm";
import { rate } from "@/lib/stats/rate";
import { canaryPairs, type PairTallies, type RevealRow, talliesOf } from "./tallies";
import { undecidedReveals } from "./undecided";

export interface PairCanaries {
  figures: CanaryFigures;
  alarm: AlarmState;
  /** Whether the pair has ever had a canary. */
  any: boolean;
}

export function canariesByPair({ db, config, sampleWindow }: ReportContext): (pair: PairHistory) => PairCanaries {
  const pairs = canaryPairs(db, config);
  return (pair) => {
    const names = pairs.get(pairKey(pair)) ?? [];
    const history = talliesOf(db, config, pair.checker, names, sampleWindow.to);
    const counted = history.tallies.filter(([day, version]) => day >= sampleWindow.from && version === history.version);
    const counts = countsOf(counted.map(([, , countsAs]) => countsAs));
    const undecided =
      counts.inconclusive + counts.unanswered > 0 ? undecidedReveals(db, names, history.version, sampleWindow) : [];
    return {
      any: history.tallies.length > 0,
      alarm: catchAlarm(history, pair.settings.claims, config.alerts.false_alarms_per_year, sampleWindow.to),
      figures: { ...counts, undecided_bad: undecided.length, checker_version: history.version || null },
    };
  };
}

export function countsOf(counted: readonly CountsAs[]): Omit<CanaryFigures, "undecided_bad" | "checker_version"> {
  const number = (wanted: CountsAs) => counted.filter((countsAs) => countsAs === wanted).length;
  const caught = number("caught");
  const bad = caught + number("missed");
  return {
    bad,
    caught,
    good: number("passed") + number("false_rejection"),
    false_rejections: number("false_rejection"),
    inconclusive: number("inconclusive"),
    unanswered: number("unanswered"),
    withdrawn: number("withdrawn"),
    catch: rate(caught, bad),
  };
}

/** Each version has an alarm of its own. An earlier version's spans stay in view, and end with its last canary. */
function catchAlarm(
  { tallies, version }: PairTallies,
  claims: readonly Claim[] | undefined,
  falseAlarmsPerYear: number | undefined,
  to: Day,
): AlarmState {
  const state: AlarmState = { open: false, since: null, spans: [] };
  for (const [ofVersion, own] of groupBy(tallies, (tally) => tally[1])) {
    const { open, since, spans } = runAlarm(alarmDays(own, claims), { falseAlarmsPerYear });
    const ended = ofVersion === version ? null : (own.at(-1)?.[0] ?? to);
    if (!ended) Object.assign(state, { open, since });
    state.spans.push(...spans.map((span) => ({ ...span, cleared: span.cleared ?? ended })));
  }
  return state;
}

function alarmDays(tallies: readonly RevealRow[], claims: readonly Claim[] | undefined): AlarmDay[] {
  const days: AlarmDay[] = [];
  for (const [day, , countsAs] of tallies) {
    if (countsAs !== "caught" && countsAs !== "missed") continue;
    const k = Number(countsAs === "caught");
    const last = days.at(-1);
    if (last?.day === day) {
      last.n++;
      last.k += k;
    } else {
      const claim = claimOn(claims, day);
      if (claim) days.push({ day, n: 1, k, floor: claim.catch_rate });
    }
  }
  return days;
}
