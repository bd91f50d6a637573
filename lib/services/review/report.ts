import type { Window } from "@/lib/base/window";
import { buildReport } from "@/lib/figures/report/report";
import { reusable } from "@/lib/store/reuse";

/** The report for a window, for the pages and routes. It is frozen, and is built again only when it could differ. */
export const currentReport = reusable("report", (db, config, asked: Partial<Window>, clock) =>
  buildReport(db, config, asked, clock),
);
