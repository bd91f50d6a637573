import type { Db } from "@/db/connection";
import { type PairName, pairKey, partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { INBOX_CHECKER } from "@/lib/model/events/drafts";
import { listKeys } from "@/lib/services/access/keys";

/** The pairs that the config gives canaries: those it lists, and under `canaries.inbox` each agent with the owner. */
export function pairsWithCanaries(db: Db, config: Config): PairName[] {
  const partyFor = partyNamer(config);
  const agents = config.canaries.inbox ? listKeys(db).filter(({ role }) => role === "agent") : [];
  const pairs = [
    ...config.pairs.filter(({ canaries }) => canaries).map(({ maker, checker }) => ({ maker, checker })),
    ...agents.map(({ name }) => ({ maker: partyFor(name), checker: partyFor(INBOX_CHECKER) })),
  ];
  return [...new Map(pairs.map((pair) => [pairKey(pair), pair])).values()];
}
