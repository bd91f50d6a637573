import { claimOn } from "@/lib/config/pairs";
import { evidenceHref } from "@/lib/evidence/filter";
import { count, counted, dayName, pairName, percent, spanName } from "@/lib/format";
import { pairHref } from "@/lib/links";
import { ADVICE } from "@/lib/pairs/wording";
import type { PairReport } from "@/lib/report/types";
import type { Day } from "@/lib/time/days";
import type { Window } from "@/lib/time/window";
import { type Condition, conditionKey } from "../condition";
import { alarmEnding } from "./alarm-ending";
import { NOT_IN_REPORT, pairOf, type Watch, type WatchedPair, withdrawn } from "./watch";

const kind = "catch_alarm";

/** The alarm on known-bad canaries. */
export const watchCatch: Watch = (context) => ({
  conditions: [...context.pairs.values()].flatMap((pair) => catchAlarm(pair, context.sampleWindow) ?? []),
  endingOf(facts) {
    const pair = pairOf(context, facts);
    if (!pair) return NOT_IN_REPORT;
    const { catch_alarm: alarm, canaries } = pair.report;
    if ((canaries.checker_version ?? undefined) !== facts.version) {
      return withdrawn("The checker has a new version, and its trials start afresh.");
    }
    const figures = caught(pair.report, context.sampleWindow);
    return alarmEnding(facts, { alarm, claimedOn: (day) => claimedOn(pair, day), figures }, context.today);
  },
});

function catchAlarm(pair: WatchedPair, window: Window): Condition | undefined {
  const { report } = pair;
  const { maker, checker, catch_alarm: alarm, canaries, diagnosis } = report;
  if (!alarm.since) return undefined;
  return {
    watch: "catch",
    kind,
    key: conditionKey(kind, maker, checker),
    subject: pairName(report),
    severity: "serious",
    title: `${pairName(report)} misses known-bad canaries`,
    about: { maker, checker },
    page: `${pairHref(report)}#canaries`,
    evidence: evidenceHref({ maker, checker, canary: "bad", ...window }),
    since: alarm.since,
    claimed: claimedOn(pair, alarm.since) ?? undefined,
    version: canaries.checker_version ?? undefined,
    summary: `The catch alarm opened on ${dayName(alarm.since)}. ${caught(report, window)} ${ADVICE[diagnosis].cause}`,
    next: ADVICE[diagnosis].next,
  };
}

function claimedOn({ history }: WatchedPair, day: Day): number | null {
  return claimOn(history.settings.claims, day)?.catch_rate ?? null;
}

function caught({ canaries, claims }: PairReport, window: Window): string {
  const seen = `${count(canaries.caught)} of ${counted(canaries.bad, "known-bad canary", "known-bad canaries")}`;
  return `From ${spanName(window)} it caught ${seen}${claims ? `; you claim ${percent(claims.catch_rate)}` : ""}.`;
}
