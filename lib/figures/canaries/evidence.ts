import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import type { Window } from "@/lib/base/window";
import { type PairName, partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import type { CountsAs } from "@/lib/model/events/canary-counts";
import { NONE_GIVEN } from "@/lib/model/events/gate";
import { canaryPairs, talliesOf } from "./tallies";
import { undecidedReveals } from "./undecided";

const COUNTS = {
  bad: ["caught", "missed"],
  caught: ["caught"],
  missed: ["missed"],
  good: ["passed", "false_rejection"],
  false_rejection: ["false_rejection"],
  inconclusive: ["inconclusive"],
  unanswered: ["unanswered"],
  withdrawn: ["withdrawn"],
} satisfies Record<string, CountsAs[]>;

export interface CanaryQuery extends Partial<PairName>, Partial<Window> {
  canary: keyof typeof COUNTS | "undecided_bad";
  category?: string;
  /** By default, the version in force on the last day. */
  checker_version?: string;
}

/** The reveals behind a count. Give it the report's `sample_window`, which is what canary figures cover. */
export function canaryEventSeqs(db: Db, config: Config, filter: CanaryQuery): number[] {
  const { from = "", to = "9999-12-30", category } = filter;
  const partyFor = partyNamer(config);
  const fits = (asked: string | undefined, raw: string) => !asked || partyFor(asked) === partyFor(raw);
  const seqs = [...canaryPairs(db, config).values()].flatMap((names) => {
    const [first] = names;
    if (!first || !fits(filter.maker, first.maker) || !fits(filter.checker, first.checker)) return [];
    const { tallies, version: inForce } = talliesOf(db, config, partyFor(first.checker), names, to, from);
    const version = filter.checker_version === NONE_GIVEN ? "" : (filter.checker_version ?? inForce);
    if (filter.canary === "undecided_bad")
      return undecidedReveals(db, names, version, { from, to }).map(({ seq }) => seq);
    const wanted: readonly CountsAs[] = COUNTS[filter.canary];
    return tallies.flatMap(([, own, countsAs, seq]) => (own === version && wanted.includes(countsAs) ? seq : []));
  });
  const categoryOf = query<string>(db, "SELECT category FROM canaries WHERE seq = ?").pluck();
  return seqs.filter((seq) => !category || categoryOf.get(seq) === category).sort((a, b) => a - b);
}
