import { addDays, type Day } from "@/lib/base/days";
import { count, counted, dayName, pairName, percent } from "@/lib/base/format";
import { pairHref } from "@/lib/base/links";
import { canaryPairs, talliesOf } from "@/lib/figures/canaries/tallies";
import { ADVICE } from "@/lib/figures/wording/advice";
import { claimOn, type PairName, pairKey } from "@/lib/model/config/pairs";
import { evidenceHref } from "@/lib/model/evidence-filter";
import { alarmEnding } from "./alarm-ending";
import type { Condition } from "./condition";
import { newCondition } from "./condition";
import { type DayTrials, during, type Stretch, sinceTheDrop, stretchFrom } from "./stretch";
import { NOT_IN_REPORT, pairOf, type Watch, type WatchContext, type WatchedPair, withdrawn } from "./watch";

const kind = "catch_alarm";

/** The alarm on known-bad canaries. */
export const watchCatch: Watch = (context) => ({
  conditions: [...context.pairs.values()].flatMap((pair) => catchAlarm(context, pair) ?? []),
  endingOf(facts) {
    const pair = pairOf(context, facts);
    if (!pair) return NOT_IN_REPORT;
    const { catch_alarm: alarm, canaries } = pair.report;
    if ((canaries.checker_version ?? undefined) !== facts.version) {
      return withdrawn("The checker has a new version, and its trials start afresh.");
    }
    const sinceThen = stretchFrom(trialsOf(context, pair.report), addDays(facts.since ?? context.today, 1));
    const figures = caught(sinceThen, claimedOn(pair, context.today));
    return alarmEnding(facts, { alarm, claimedOn: (day) => claimedOn(pair, day), figures }, context.today);
  },
});

function catchAlarm(context: WatchContext, pair: WatchedPair): Condition | undefined {
  const { report } = pair;
  const { maker, checker, catch_alarm: alarm, canaries, diagnosis } = report;
  if (!alarm.since) return undefined;
  const claimed = claimedOn(pair, alarm.since) ?? 0;
  const stretch = sinceTheDrop(trialsOf(context, report), claimed, alarm.since);
  return newCondition(kind, [maker, checker], {
    subject: pairName(report),
    title: `${pairName(report)} misses known-bad canaries`,
    about: { maker, checker },
    page: `${pairHref(report)}#canaries`,
    evidence: evidenceHref({ maker, checker, canary: "bad", ...stretch?.window }),
    since: alarm.since,
    claimed,
    version: canaries.checker_version ?? undefined,
    summary: `The catch alarm opened on ${dayName(alarm.since)}. ${caught(stretch, claimed)} ${ADVICE[diagnosis].cause}`,
    next: ADVICE[diagnosis].next,
  });
}

function claimedOn({ history }: WatchedPair, day: Day): number | null {
  return claimOn(history.settings.claims, day)?.catch_rate ?? null;
}

function trialsOf({ db, config, today }: WatchContext, pair: PairName): DayTrials[] {
  const names = canaryPairs(db, config).get(pairKey(pair)) ?? [];
  const { tallies, version } = talliesOf(db, config, pair.checker, names, today);
  return tallies
    .filter(([, ofVersion, countsAs]) => ofVersion === version && (countsAs === "caught" || countsAs === "missed"))
    .map(([day, , countsAs]) => ({ day, n: 1, k: Number(countsAs === "caught") }));
}

function caught(stretch: Stretch | undefined, claimed: number | null): string {
  if (!stretch) return "It has had no known-bad canary since.";
  const seen = `${count(stretch.k)} of ${counted(stretch.n, "known-bad canary", "known-bad canaries")}`;
  return `${during(stretch.window)} it caught ${seen}${claimed === null ? "" : `; you claim ${percent(claimed)}`}.`;
}
