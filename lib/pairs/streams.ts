import type { Db } from "@/db/connection";
import { streams } from "@/db/schema/events";
import { groupBy } from "@/lib/collections";
import { type PairName, pairKey, partyNamer } from "@/lib/config/pairs";
import type { Config } from "@/lib/config/schema";
import type { Stream } from "@/lib/report/history";

/** Gives the raw streams that are pooled into a pair, without reading their counts. */
export function streamFinder(db: Db, config: Config): (pair: PairName) => Stream[] {
  const partyFor = partyNamer(config);
  const byPair = groupBy(db.select().from(streams).all(), ({ maker, checker }) =>
    pairKey({ maker: partyFor(maker), checker: partyFor(checker) }),
  );
  return (pair) => byPair.get(pairKey(pair)) ?? [];
}
