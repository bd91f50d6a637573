import type { Db } from "@/db/connection";
import { groupBy, sumOf } from "@/lib/base/collections";
import { counted, pairName, someOf } from "@/lib/base/format";
import { type Audit, checkResult, newFinding, together } from "@/lib/figures/audit";
import type { ReportContext } from "@/lib/figures/pairs/context";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import type { SourceGap } from "@/lib/model/report";
import { type HeldGroup, heldCounts, heldGroups } from "@/lib/store/queries/holds";

const kind = "new_writer";

/** A writer key whose rows wait for the owner. */
export interface HeldKey {
  key: string;
  count: number;
  /** The pairs and gates that it is new to. */
  feeds: string[];
}

export function heldKeys(db: Db, config: Config): HeldKey[] {
  const partyFor = partyNamer(config);
  const nameOf = ({ type, maker, checker, gate }: HeldGroup) => {
    if (maker !== null && checker !== null) return pairName({ maker: partyFor(maker), checker: partyFor(checker) });
    return gate === null ? `the ${type}s` : `the gate ${gate}`;
  };
  const counts = groupBy(heldCounts(db), ({ key }) => key);
  return [...groupBy(heldGroups(db), ({ key }) => key)].map(([key, groups]) => ({
    key,
    count: sumOf(counts.get(key) ?? [], ({ count }) => count),
    feeds: [...new Set(groups.map(nameOf))],
  }));
}

/** Held rows may carry any date, so they are a finding in every window. */
export function auditWriters({ db, config }: ReportContext): Audit {
  return together(
    heldKeys(db, config).map(({ key, count, feeds }) =>
      checkResult({ kind, subject: key, checked: count }, [
        newFinding({
          kind,
          subject: key,
          count,
          events: [],
          evidence: { key, retracted: "held" },
          summary: `The key ${key} is new to ${someOf(feeds)}, which something else already feeds. No figure counts its ${counted(count, "row")} there until you accept it.`,
        }),
      ]),
    ),
  );
}

/** Gives the keys whose held rows are about a pair. They may hold bad news too, so the pair cannot be sound meanwhile. */
export function holdFinder(db: Db): (pair: PairHistory) => SourceGap[] {
  const byStream = groupBy(heldGroups(db), ({ stream }) => stream);
  return (pair) => {
    const keys = (pair.panel?.streams ?? pair.streams)
      .flatMap(({ id }) => byStream.get(id) ?? [])
      .map(({ key }) => key);
    return [...new Set(keys)].map((source) => ({ source, cause: "held_rows" }));
  };
}
