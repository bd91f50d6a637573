import { groupBy } from "@/lib/collections";
import { claimOn, pairKey } from "@/lib/config/pairs";
import { isDecided, isDisagreement } from "@/lib/ledger/events";
import { readEvents } from "@/lib/ledger/read";
import type { ReportContext } from "@/lib/report/context";
import type { PairHistory } from "@/lib/report/history";
import { type AlarmState, runAlarm } from "@/lib/stats/alarm";
import { type Rate, rate } from "@/lib/stats/rate";
import { dayOf } from "@/lib/time/days";
import { instantsOf } from "@/lib/time/window";
import { canaryEvent } from "./events";

export interface CanaryFigures {
  bad: number;
  caught: number;
  good: number;
  false_rejections: number;
  inconclusive: number;
  unanswered: number;
  catch: Rate | null;
}

export interface PairCanaries {
  figures: CanaryFigures;
  alarm: AlarmState;
  /** Whether the pair has ever had a canary. */
  any: boolean;
}

export function canariesByPair({ db, config, sampleWindow }: ReportContext): (pair: PairHistory) => PairCanaries {
  const { start, end } = instantsOf(sampleWindow, config.timezone);
  const byPair = groupBy(readEvents(db, canaryEvent, { end }), ({ data }) => pairKey(data));
  return (pair) => {
    const all = byPair.get(pairKey(pair)) ?? [];
    const decided = all.filter(({ data }) => isDecided(data.outcome));
    const trials = [...groupBy(decided, ({ data }) => data.item).values()].flatMap((sent) => sent.slice(0, 1));
    const bad = trials.filter(({ data }) => data.truth === "bad");
    const good = trials.filter(({ data }) => data.truth === "good");
    const sampled = (list: typeof all, fits: (outcome: string) => boolean = () => true) =>
      list.filter(({ at, data }) => at >= start && fits(data.outcome)).length;
    const days = [...groupBy(bad, ({ at }) => dayOf(at, config.timezone))].flatMap(([day, ofDay]) => {
      const claim = claimOn(pair.settings.claims, day);
      const k = ofDay.filter(({ data }) => isDisagreement(data.outcome)).length;
      return claim ? [{ day, n: ofDay.length, k, floor: claim.catch_rate }] : [];
    });
    return {
      any: all.length > 0,
      alarm: runAlarm(days, { falseAlarmsPerYear: config.alerts.false_alarms_per_year }),
      figures: {
        bad: sampled(bad),
        caught: sampled(bad, isDisagreement),
        good: sampled(good),
        false_rejections: sampled(good, isDisagreement),
        inconclusive: sampled(all, (outcome) => outcome === "inconclusive"),
        unanswered: sampled(all, (outcome) => outcome === "unanswered"),
        catch: rate(sampled(bad, isDisagreement), sampled(bad)),
      },
    };
  };
}
