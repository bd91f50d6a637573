import { type Db, inSnapshot } from "@/db/connection";
import type { Clock } from "@/lib/base/clock";
import { requestedWindow, type Window, type WindowQuery } from "@/lib/base/window";
import { compareCheckers, fieldOf, type Reported } from "@/lib/figures/compare/comparison";
import { type PanelCost, panelCosts } from "@/lib/figures/compare/panel-costs";
import { suggestClaims } from "@/lib/figures/compare/suggested-claims";
import { labelReader } from "@/lib/figures/labels/figures";
import type { Comparison, ComparisonQuery } from "@/lib/model/comparison";
import { type PairName, pairKey } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import type { SuggestedClaims } from "@/lib/model/suggested-claims";
import { refuseWhileRetracting } from "@/lib/store/queries/retracting";
import { checkerReports } from "./checkers";
import { reportContext, reportPairs } from "./report";

/** The comparison that the page, the API and the command all show. */
export function buildComparison(db: Db, config: Config, asked: ComparisonQuery, now: number | Clock): Comparison {
  return inSnapshot(db, () => compareCheckers(reportedIn(db, config, asked, now), asked));
}

/** The claims that the comparison suggests for one pair. */
export function buildSuggestion(db: Db, config: Config, name: PairName, now: number): SuggestedClaims | undefined {
  return inSnapshot(db, () => {
    const reported = reportedIn(db, config, {}, now);
    const pair = reported.pairs.find((other) => pairKey(other) === pairKey(name));
    if (!pair) return undefined;
    return suggestClaims(pair, [fieldOf(reported, pair.maker, "labels"), fieldOf(reported, pair.maker, "canaries")]);
  });
}

export function reportedIn(db: Db, config: Config, window: WindowQuery, now: number | Clock): Reported {
  refuseWhileRetracting(db);
  const context = reportContext(db, config, requestedWindow(window), now);
  const { pairs, labelsOf } = reportPairs(context);
  return { context, pairs, labelsOf, checkers: checkerReports(context, pairs) };
}

/** For the Panels page, by each panel's id. The report leaves these out, since they take a reading of all the good work. */
export function buildPanelCosts(db: Db, config: Config, window: Window, now: number | Clock): Map<string, PanelCost> {
  return inSnapshot(db, () => {
    const context = reportContext(db, config, window, now);
    return panelCosts(context, labelReader(context));
  });
}
