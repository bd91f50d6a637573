import { groupBy, sumOf } from "@/lib/base/collections";
import { concernOf } from "@/lib/figures/report/concern";
import type { State } from "@/lib/model/catalogue/states";
import { pairKey } from "@/lib/model/config/pairs";
import type { Check, PairReport, Report } from "@/lib/model/report";

/** Checks of one kind with the same result, over all their subjects. */
interface CheckGroup {
  kind: string;
  subjects: string[];
  checked: number;
  missing?: string;
}

/** What asks nothing of the owner. What is fine is kept apart from what is merely not known. */
export interface Rest {
  /** Clear of the floor, with no finding against them. */
  fine: PairReport[];
  tooFew: PairReport[];
  dormant: PairReport[];
  passed: CheckGroup[];
  notCheckable: CheckGroup[];
}

export function restOf({ pairs, checks, findings, window }: Report): Rest {
  const having = (concern: State) => pairs.filter((pair) => concernOf(pair, window.to) === concern);
  const flagged = new Set(findings.map(({ maker = "", checker = "" }) => pairKey({ maker, checker })));
  return {
    fine: having("ok").filter((pair) => !flagged.has(pairKey(pair))),
    tooFew: having("insufficient"),
    dormant: having("dormant"),
    passed: grouped(checks.filter(({ result }) => result === "passed")),
    notCheckable: grouped(checks.filter(({ result }) => result === "not_checkable")),
  };
}

function grouped(checks: Check[]): CheckGroup[] {
  return [...groupBy(checks, ({ kind, missing }) => `${kind} ${missing}`).values()].flatMap((all) =>
    all.slice(0, 1).map(({ kind, missing }) => ({
      kind,
      missing,
      subjects: all.map(({ subject }) => subject),
      checked: sumOf(all, ({ checked }) => checked),
    })),
  );
}
