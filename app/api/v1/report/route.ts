import { route } from "@/app/_server/route";
import { requestedWindow, windowQuery } from "@/lib/base/window";
import { reportSchema } from "@/lib/model/report";
import { currentReport } from "@/lib/services/review/report";

export const GET = route(
  {
    summary: "The report for a window, or for all history",
    roles: ["auditor"],
    query: windowQuery.strict(),
    response: reportSchema,
  },
  ({ store, query, now }) => currentReport(store.db, store.config(), requestedWindow(query), now),
);
