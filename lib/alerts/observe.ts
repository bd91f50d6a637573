import type { Db } from "@/db/connection";
import { pairKey } from "@/lib/config/pairs";
import type { Config } from "@/lib/config/schema";
import { buildWholeReport, reportContext } from "@/lib/report/report";
import type { Window } from "@/lib/time/window";
import { type WatchName, worstFirst } from "./condition";
import type { Observation } from "./machine";
import { watchBelow } from "./watches/below";
import { watchCatch } from "./watches/catch";
import { watchFindings } from "./watches/findings";
import { watchFloors } from "./watches/floor";
import { watchSelf } from "./watches/self";
import { watchSilence } from "./watches/silence";
import { watchSources } from "./watches/sources";
import { watchUndecided } from "./watches/undecided";
import type { Watch, WatchContext, WatchedPair } from "./watches/watch";

const WATCHES: Record<WatchName, Watch> = {
  self: watchSelf,
  findings: watchFindings,
  floor: watchFloors,
  catch: watchCatch,
  undecided: watchUndecided,
  below: watchBelow,
  silence: watchSilence,
  sources: watchSources,
};

/** Everything that is wrong in a window that ends today, worst first. */
export function observe(
  db: Db,
  config: Config,
  window: Window,
  given: Pick<WatchContext, "now" | "open" | "configProblem">,
): Observation {
  const base = reportContext(db, config, window, given.now);
  const report = buildWholeReport(db, config, window, given.now, { read: base.histories });
  const histories = new Map(base.histories.map((history) => [pairKey(history), history]));
  const pairs = new Map<string, WatchedPair>();
  for (const pair of report.pairs) {
    const history = histories.get(pairKey(pair));
    if (history) pairs.set(pairKey(pair), { report: pair, history });
  }
  const context = { ...base, ...given, today: window.to, report, pairs };
  const seen = new Map(Object.entries(WATCHES).map(([name, watch]) => [name, watch(context)]));
  return {
    conditions: [...seen.values()].flatMap(({ conditions }) => conditions).sort(worstFirst),
    endingOf: (facts) => seen.get(facts.watch)?.endingOf(facts) ?? null,
  };
}
