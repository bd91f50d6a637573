import type { Day } from "@/lib/base/days";
import type { ReportContext } from "@/lib/figures/pairs/context";
import type { PairHistory } from "@/lib/figures/pairs/history";
import type { AlertFacts } from "@/lib/model/alerts";
import type { PairReport, Report } from "@/lib/model/report";
import type { Ending, Observation } from "./condition";

export interface WatchedPair {
  report: PairReport;
  history: PairHistory;
}

export interface WatchContext extends ReportContext {
  now: number;
  today: Day;
  report: Report;
  /** By `pairKey`. */
  pairs: ReadonlyMap<string, WatchedPair>;
  /** The keys of the alerts that are open. */
  open: ReadonlySet<string>;
  /** The day on which the owner was last told of the alert that has these facts. */
  openedOn(facts: AlertFacts): Day | undefined;
  configProblem: string | null;
}

/** Looks for one family of conditions, and says why an alert of that family is over. */
export type Watch = (context: WatchContext) => Observation;

export function withdrawn(why: string): Ending {
  return { resolution: "withdrawn", summary: `${why} That is not the same as a recovery.` };
}

export const NOT_IN_REPORT = withdrawn("It is no longer in the report: its events were retracted or pooled anew.");
