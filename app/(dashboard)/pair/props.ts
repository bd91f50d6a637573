import type { PairReport, Report } from "@/lib/model/report";

/** What each part of a pair's page is given. */
export interface PairProps {
  pair: PairReport;
  report: Report;
}
