import { evidenceHref } from "@/lib/evidence/filter";
import { count, counted, dayName, pairName, percent, spanName } from "@/lib/format";
import { pairHref } from "@/lib/links";
import { ADVICE } from "@/lib/pairs/wording";
import type { PairReport } from "@/lib/report/types";
import type { Window } from "@/lib/time/window";
import { type Condition, conditionKey } from "../condition";
import { alarmEnding } from "./alarm-ending";
import { NOT_IN_REPORT, pairOf, type Watch } from "./watch";

const kind = "catch_alarm";

/** The alarm on known-bad canaries. */
export const watchCatch: Watch = (context) => ({
  conditions: context.report.pairs.flatMap((pair) => catchAlarm(pair, context.sampleWindow) ?? []),
  endingOf(facts) {
    const pair = pairOf(context, facts)?.report;
    if (!pair) return NOT_IN_REPORT;
    return alarmEnding(facts, pair.catch_alarm, pair.claims?.catch_rate ?? null, caught(pair, context.sampleWindow));
  },
});

function catchAlarm(pair: PairReport, window: Window): Condition | undefined {
  const { maker, checker, catch_alarm: alarm, claims, diagnosis } = pair;
  if (!alarm.since) return undefined;
  return {
    watch: "catch",
    kind,
    key: conditionKey(kind, maker, checker),
    subject: pairName(pair),
    severity: "serious",
    title: `${pairName(pair)} misses known-bad canaries`,
    about: { maker, checker },
    page: `${pairHref(pair)}#canaries`,
    evidence: evidenceHref({ maker, checker, canary: "bad", ...window }),
    since: alarm.since,
    claimed: claims?.catch_rate,
    summary: `The catch alarm opened on ${dayName(alarm.since)}. ${caught(pair, window)} ${ADVICE[diagnosis].cause}`,
    next: ADVICE[diagnosis].next,
  };
}

function caught({ canaries, claims }: PairReport, window: Window): string {
  const seen = `${count(canaries.caught)} of ${counted(canaries.bad, "known-bad canary", "known-bad canaries")}`;
  return `From ${spanName(window)} it caught ${seen}${claims ? `; you claim ${percent(claims.catch_rate)}` : ""}.`;
}
