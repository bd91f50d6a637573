import { groupBy, pushTo } from "@/lib/base/collections";
import { DAY_MS, type Day, dayOf } from "@/lib/base/days";
import { counted, dayName, pairName, percent } from "@/lib/base/format";
import { contains } from "@/lib/base/window";
import type { Audit } from "@/lib/figures/audit";
import { newFinding } from "@/lib/figures/audit";
import type { ReportContext } from "@/lib/figures/pairs/context";
import type { DayCounts } from "@/lib/figures/pairs/days";
import { floorAlarm, floorsOf } from "@/lib/figures/pairs/floor";
import { historyOf } from "@/lib/figures/pairs/history";
import { type PooledPair, pooledPairs } from "@/lib/figures/pairs/pooling";
import { pairKey, partyNamer, settingsOf } from "@/lib/model/config/pairs";
import { type Claim, type Config, configSchema } from "@/lib/model/config/schema";
import type { Finding } from "@/lib/model/report";
import { isUnder } from "@/lib/stats/is-under";
import { configVersions } from "@/lib/store/queries/config";

const KIND = "floor_lowered";

interface Edit {
  seq: number;
  day: Day;
  before: Config;
  after: Config;
}

interface Lowering {
  seq: number;
  pair: PooledPair;
  wasInBreach: boolean;
  sentence: string;
}

/**
 * The cheapest way to end a breach is to claim less. This finds each edit that lowered or dropped a floor while its
 * alarm was open, or for days already past. It shows in the window of the edit, and in those of the days it rewrote.
 */
export function auditFloors(context: ReportContext): Audit {
  const { db, config, window } = context;
  const versions = configVersions(db).map(({ seq, at, data }) => ({
    seq,
    at,
    day: dayOf(at, config.timezone),
    ...data,
  }));
  const byPair = new Map<string, Lowering[]>();
  let checked = 0;
  versions.forEach(({ seq, at, day, settings }, index) => {
    const previous = versions[index - 1]?.settings;
    if (!previous || day < window.from) return;
    checked++;
    if (claimedIn(previous) === claimedIn(settings)) return;
    // Taking back a mistyped claim on the same day asks no less than before.
    const [earlier, mistake] = [versions[index - 2], versions[index - 1]];
    if (earlier && mistake && at - mistake.at < DAY_MS && claimedIn(earlier.settings) === claimedIn(settings)) return;
    const edit = { seq, day, before: configSchema.parse(previous), after: configSchema.parse(settings) };
    for (const lowering of loweringsBy(edit, context)) pushTo(byPair, pairKey(lowering.pair), lowering);
  });
  const findings = [...byPair.values()].flatMap((lowerings) => findingOf(lowerings, context));
  const result = findings.length > 0 ? "failed" : "passed";
  return { findings, checks: checked > 0 ? [{ kind: KIND, subject: "config", result, checked }] : [] };
}

function claimedIn({ defaults, parties, pairs, panels }: Record<string, unknown>): string {
  return JSON.stringify({ defaults, parties, pairs, panels });
}

function loweringsBy({ seq, day, before, after }: Edit, context: ReportContext): Lowering[] {
  const partyFor = partyNamer(after);
  return pooledPairs(context.db, before).flatMap((pair) => {
    const oldFloor = floorsOf(pair.settings.claims);
    const sources = pair.panel?.streams ?? pair.streams;
    // A changed `match` can move a pair's verdicts under other claims, so each is followed to where it now counts.
    const nameAfter = ({ maker, checker }: { maker: string; checker: string }) => ({
      maker: partyFor(maker),
      checker: pair.panel ? pair.checker : partyFor(checker),
    });
    for (const streams of groupBy(sources, (stream) => pairKey(nameAfter(stream))).values()) {
      const isDissolved = pair.panel && !Object.hasOwn(after.panels, pair.checker);
      const claims = streams[0] && !isDissolved ? (settingsOf(after, nameAfter(streams[0])).claims ?? []) : [];
      const newFloor = floorsOf(claims);
      const isLower = (on: Day) => isUnder(newFloor(on) ?? 0, oldFloor(on) ?? 0);
      const lowerFrom = firstDays([...claims, ...(pair.settings.claims ?? [])]).filter(isLower);
      if (lowerFrom.length === 0) continue;

      const votes = historyOf(context.db, { ...pair, streams, panel: undefined }, day).days;
      const rewritten = votes.filter((counts) => counts.decided > 0 && counts.day < day && isLower(counts.day));
      if (!contains(context.window, day) && !rewritten.some((counts) => contains(context.window, counts.day))) continue;
      const lowerNow = isLower(day) ? day : lowerFrom.find((from) => from > day);
      const wasInBreach = alarmWasOpen(historyOf(context.db, pair, day).days, pair, day, context);
      const on = (wasInBreach ? lowerNow : undefined) ?? rewritten.at(-1)?.day;
      if (on === undefined) continue;
      const sentence = describe({ day, from: oldFloor(on) ?? 0, to: newFloor(on), wasInBreach, rewritten });
      return { seq, pair, wasInBreach, sentence };
    }
    return [];
  });
}

/** Floors change only on these days. The empty day is the start of history. */
function firstDays(claims: readonly Claim[]): Day[] {
  return claims.map(({ from }) => from ?? "").sort();
}

function alarmWasOpen(days: DayCounts[], pair: PooledPair, day: Day, context: ReportContext): boolean {
  return floorAlarm(days, floorsOf(pair.settings.claims), day, context.config).open;
}

function describe(edit: { day: Day; from: number; to: number | null; wasInBreach: boolean; rewritten: DayCounts[] }) {
  const change = edit.to === null ? "dropped" : `lowered to ${percent(edit.to)}`;
  const circumstances = [
    edit.wasInBreach ? "while its alarm was open" : [],
    edit.rewritten.length > 0 ? `for ${counted(edit.rewritten.length, "day")} already past` : [],
  ].flat();
  return `On ${dayName(edit.day)} its floor of ${percent(edit.from)} was ${change}, ${circumstances.join(" and ")}.`;
}

function findingOf(lowerings: Lowering[], { window }: ReportContext): Finding[] {
  const last = lowerings.at(-1);
  if (!last) return [];
  const { maker, checker } = last.pair;
  const subject = pairName(last.pair);
  const earlier = lowerings.length > 1 ? ` It had been lowered ${counted(lowerings.length - 1, "time")} before.` : "";
  return [
    newFinding({
      kind: KIND,
      subject,
      maker,
      checker,
      severity: lowerings.some(({ wasInBreach }) => wasInBreach) ? "serious" : undefined,
      count: lowerings.length,
      events: lowerings.map(({ seq }) => seq),
      evidence: { finding: KIND, subject, ...window },
      summary: `Less is now asked of ${checker} on work by ${maker}. ${last.sentence}${earlier}`,
    }),
  ];
}
