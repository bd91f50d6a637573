import { query } from "@/db/connection";
import { groupBy } from "@/lib/base/collections";
import { instantsOf } from "@/lib/base/window";
import { canaryEventSeqs } from "@/lib/figures/canaries/evidence";
import { checkerChanges } from "@/lib/figures/pairs/changes";
import type { ReportContext } from "@/lib/figures/pairs/context";
import type { PooledPair } from "@/lib/figures/pairs/pooling";
import { type PairName, pairKey, partyNamer } from "@/lib/model/config/pairs";
import { FIRST_NOTABLE, MARKS } from "@/lib/model/events/marks";
import { idsOf } from "@/lib/store/queries/streams";

export type TrialSetting = Pick<ReportContext, "db" | "config" | "sampleWindow" | "changesOf"> & {
  histories: readonly PooledPair[];
};

/** One checker's answer on one bad piece of work. */
export interface TrialAnswer {
  seq: number;
  at: number;
  caught: boolean;
}

/** A bad proposal or a known-bad canary, with each checker's first decided answer on it. */
export interface Trial {
  maker: string;
  /** The proposal's id, or the canary's digest. */
  item: string;
  answers: Map<string, TrialAnswer>;
}

interface Seen extends TrialAnswer {
  maker: string;
  item: string;
  checker: string;
}

/** The proposals labelled bad. Only days on which the rollups hold one are read, and only for makers with two checkers. */
export function labelledTrials(setting: TrialSetting): Trial[] {
  const { db, config, sampleWindow, histories } = setting;
  const checkersOf = groupBy(
    histories.filter(({ panel }) => !panel),
    ({ maker }) => maker,
  );
  const shared = [...checkersOf.values()].filter((pairs) => pairs.length > 1).flat();
  const pairOf = new Map(shared.flatMap((pair) => pair.streams.map(({ id }) => [id, pair] as const)));
  if (pairOf.size === 0) return [];
  const labelledDays = query<{ stream: number; day: string }>(
    db,
    `SELECT DISTINCT stream, day FROM daily_marks
     WHERE day BETWEEN ? AND ? AND mark IN ('caught', 'missed') AND +stream IN (SELECT value FROM json_each(?))`,
  ).all(sampleWindow.from, sampleWindow.to, idsOf(shared.flatMap(({ streams }) => streams)));
  const answers = query<{ seq: number; at: number; proposal: string; marks: number }>(
    db,
    `SELECT seq, at, proposal, marks FROM events INDEXED BY events_notable
     WHERE stream = ? AND at >= ? AND at < ? AND marks >= ${FIRST_NOTABLE} AND marks & ${MARKS.caught | MARKS.missed}`,
  );

  const seen: Seen[] = [];
  for (const [day, cells] of groupBy(labelledDays, ({ day }) => day)) {
    const { start, end } = instantsOf({ from: day, to: day }, config.timezone);
    for (const { stream } of cells) {
      const { maker = "", checker = "" } = pairOf.get(stream) ?? {};
      for (const { seq, at, proposal, marks } of answers.all(stream, start, end)) {
        seen.push({ seq, at, maker, checker, item: proposal, caught: (marks & MARKS.caught) > 0 });
      }
    }
  }
  return trialsOf(seen, setting);
}

/** The known-bad canaries. Unrelated pairs share the starter library, so an item is one trial only for one maker. */
export function canaryTrials(setting: TrialSetting): Trial[] {
  const { db, config, sampleWindow } = setting;
  const partyFor = partyNamer(config);
  const reveals = query<PairName & { seq: number; at: number; item: string; countsAs: string }>(
    db,
    `SELECT seq, at, maker, checker, item, counts_as AS countsAs FROM canaries
     WHERE seq IN (SELECT value FROM json_each(?))`,
  ).all(JSON.stringify(canaryEventSeqs(db, config, { canary: "bad", ...sampleWindow })));
  const seen = reveals.flatMap(({ seq, at, maker, checker, item, countsAs }) => {
    if (Object.hasOwn(config.panels, checker)) return [];
    return { seq, at, checker: partyFor(checker), maker: partyFor(maker), item, caught: countsAs === "caught" };
  });
  return trialsOf(seen, setting);
}

/** Leaves out the answers of a model or version that has since been replaced. */
function trialsOf(all: Seen[], { histories, changesOf }: TrialSetting): Trial[] {
  const since = new Map(
    histories.map((pair) => [
      pairKey(pair),
      all.length > 0 ? checkerChanges(changesOf(pair)).at(-1)?.start : undefined,
    ]),
  );
  const seen = all.filter((answer) => answer.at >= (since.get(pairKey(answer)) ?? answer.at));
  // Latest first, so that the answer left in each map is the earliest, and on a tie the catch.
  seen.sort((a, b) => b.at - a.at || Number(a.caught) - Number(b.caught) || b.seq - a.seq);
  return [...groupBy(seen, ({ maker, item }) => `${maker}\0${item}`).values()].flatMap((answers) =>
    answers
      .slice(0, 1)
      .map(({ maker, item }) => ({ maker, item, answers: new Map(answers.map((answer) => [answer.checker, answer])) })),
  );
}
