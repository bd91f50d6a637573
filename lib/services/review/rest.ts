import { groupBy, sumOf } from "@/lib/base/collections";

import type { State } from "@/lib/model/catalogue/states";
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
  sound: PairReport[];
  untested: PairReport[];
  tooFew: PairReport[];
  dormant: PairReport[];
  passed: CheckGroup[];
  notCheckable: CheckGroup[];
}

export function restOf({ pairs, checks }: Pick<Report, "pairs" | "checks">): Rest {
  const having = (wanted: State) => pairs.filter(({ state }) => state === wanted);
  return {
    sound: having("sound"),
    untested: having("untested"),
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
