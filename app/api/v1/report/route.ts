import { route } from "@/app/_server/route";
import { requestedWindow, windowQuery } from "@/lib/base/window";
import { buildReport } from "@/lib/figures/report/report";
import { reportSchema } from "@/lib/model/report";

export const GET = route(
  {
    summary: "The report for a window, or for all history",
    roles: ["auditor"],
    query: windowQuery.strict(),
    response: reportSchema,
  },
  ({ store, query, now }) => buildReport(store.db, store.config(), requestedWindow(query), now),
);
