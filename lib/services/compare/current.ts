import type { Window } from "@/lib/base/window";
import { buildComparison, buildPanelCosts } from "@/lib/figures/report/comparison";
import type { ComparisonQuery } from "@/lib/model/comparison";
import { reusable } from "@/lib/store/reuse";

/** The comparison, for its page. It is frozen, and is built again only when it could differ. */
export const currentComparison = reusable("comparison", (db, config, asked: ComparisonQuery, clock) =>
  buildComparison(db, config, asked, clock),
);

/** Each panel's id, with what it does to good work. */
export const currentPanelCosts = reusable("panel costs", (db, config, window: Window, clock) => [
  ...buildPanelCosts(db, config, window, clock),
]);
