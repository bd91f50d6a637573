import type { Db } from "@/db/connection";
import type { Window } from "@/lib/base/window";
import { pairHistories } from "@/lib/figures/pairs/history";
import { buildWholeReport, reportContext } from "@/lib/figures/report/report";
import { worstFirst } from "@/lib/model/alerts";
import type { Kind, WatchedKind } from "@/lib/model/catalogue/alerts";
import { isFindingKind } from "@/lib/model/catalogue/findings";
import { pairKey } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { reusable } from "@/lib/store/reuse";
import { watchCatch } from "./watches/catch";
import type { Observation } from "./watches/condition";
import { watchFindings } from "./watches/findings";
import { watchBelow, watchDrops, watchFloors } from "./watches/floors";
import { watchIndependence } from "./watches/independence";
import { watchJudges } from "./watches/judges";
import { watchRejections, watchUndecided } from "./watches/latest-verdicts";
import { watchSelf } from "./watches/self";
import { watchSilence } from "./watches/silence";
import { watchSources } from "./watches/sources";
import type { Watch, WatchContext, WatchedPair } from "./watches/watch";

/** Who looks for each kind of alert that is not a finding's. */
const WATCHES: Record<WatchedKind, Watch> = {
  config_unreadable: watchSelf,
  verification_failed: watchSelf,
  judge_unrecorded: watchJudges,
  floor_breach: watchFloors,
  checker_breach: watchFloors,
  dropped: watchDrops,
  rejects_everything: watchRejections,
  catch_alarm: watchCatch,
  indiscriminate: watchCatch,
  overclaimed: watchCatch,
  not_independent: watchIndependence,
  import_interrupted: watchSources,
  mostly_undecided: watchUndecided,
  below_floor: watchBelow,
  pair_silent: watchSilence,
  panel_silent: watchSilence,
  source_silent: watchSilence,
  rows_refused: watchSources,
  source_unreadable: watchSources,
};

const watchedReport = reusable("watched report", (db, config, window: Window, clock) => {
  const read = pairHistories(db, config, window.to);
  return { read, report: buildWholeReport(db, config, window, clock, { read }) };
});

/** Everything that is wrong in a window that ends today, worst first. */
export function observe(
  db: Db,
  config: Config,
  window: Window,
  given: Pick<WatchContext, "now" | "open" | "openedOn" | "configProblem">,
): Observation {
  const { report, read } = watchedReport(db, config, window, given.now);
  const base = reportContext(db, config, window, given.now, read);
  const histories = new Map(base.histories.map((history) => [pairKey(history), history]));
  const pairs = new Map<string, WatchedPair>();
  for (const pair of report.pairs) {
    const history = histories.get(pairKey(pair));
    if (history) pairs.set(pairKey(pair), { report: pair, history });
  }
  const context = { ...base, ...given, today: window.to, report, pairs };
  const watches = new Set([watchFindings, ...Object.values(WATCHES)]);
  const seen = new Map([...watches].map((watch) => [watch, watch(context)]));
  const watchOf = (kind: Kind) => (isFindingKind(kind) ? watchFindings : WATCHES[kind]);
  return {
    conditions: [...seen.values()].flatMap(({ conditions }) => conditions).sort(worstFirst),
    endingOf: (facts) => seen.get(watchOf(facts.kind))?.endingOf(facts) ?? null,
  };
}
