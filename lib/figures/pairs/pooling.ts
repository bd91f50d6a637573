import type { Db } from "@/db/connection";
import { compareText, groupBy } from "@/lib/base/collections";
import { type PairName, pairKey, partyNamer, settingsOf } from "@/lib/model/config/pairs";
import type { Config, PairSettings } from "@/lib/model/config/schema";
import type { Seats } from "@/lib/model/panel-votes";
import { seatOf } from "@/lib/model/panel-votes";
import type { Stream } from "@/lib/store/queries/streams";
import { allStreams } from "@/lib/store/queries/streams";

export interface PooledPair extends PairName {
  settings: PairSettings;
  configured: boolean;
  streams: Stream[];
  /** Set where the checker is a declared panel. Its verdicts are then derived from its seats', never from `streams`. */
  panel?: SeatedPanel;
}

/** Every pair that the ledger or the config names, with the streams that `match` patterns pool into it. */
export function pooledPairs(db: Db, config: Config): PooledPair[] {
  const partyFor = partyNamer(config);
  const pairs = new Map<string, PooledPair>();
  const listed = groupBy(config.pairs, pairKey);
  const pairOf = (name: PairName, configured = false) => {
    const known = pairs.get(pairKey(name));
    if (known) return known;
    // Given only its own entry, so that thousands of pairs do not each search the whole list.
    const settings = settingsOf({ ...config, pairs: listed.get(pairKey(name)) ?? [] }, name);
    const pair: PooledPair = { maker: name.maker, checker: name.checker, settings, configured, streams: [] };
    pairs.set(pairKey(name), pair);
    return pair;
  };
  for (const { maker, checker } of config.pairs) pairOf({ maker, checker }, true);
  const logged = allStreams(db);
  for (const stream of logged) {
    pairOf({ maker: partyFor(stream.maker), checker: partyFor(stream.checker) }).streams.push(stream);
  }

  for (const [name, { seats, needs, guards }] of Object.entries(config.panels)) {
    const seatIn = ({ checker }: Stream) => seatOf({ seats, needs }, checker, partyFor(checker));
    const byMaker = groupBy(logged.filter(seatIn), ({ maker }) => partyFor(maker));
    const shared = [...byMaker].flatMap(([maker, votes]) => (new Set(votes.map(seatIn)).size > 1 ? maker : []));
    // One seat may have other work of its own, beside what the seats share. If they share none, a seat is missing.
    for (const maker of guards || shared.length === 0 ? byMaker.keys() : shared) pairOf({ maker, checker: name });
    for (const pair of pairs.values()) {
      if (pair.checker === name) pair.panel = { name, seats, needs, streams: byMaker.get(pair.maker) ?? [] };
    }
  }
  return [...pairs.values()].sort((a, b) => compareText(a.checker, b.checker) || compareText(a.maker, b.maker));
}

/** A declared panel as the checker of one maker. */
export interface SeatedPanel extends Seats {
  name: string;
  /** The streams of its seats' verdicts on that maker's work. */
  streams: Stream[];
}
