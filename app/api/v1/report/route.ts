import { route } from "@/app/_server/route";
import { buildReport } from "@/lib/report/report";
import { reportSchema } from "@/lib/report/schema";
import { requestedWindow, windowQuery } from "@/lib/time/window";

export const GET = route(
  {
    summary: "The report for a window, or for all history",
    roles: ["auditor"],
    query: windowQuery.strict(),
    response: reportSchema,
  },
  ({ store, query, now }) => buildReport(store.db, store.config(), requestedWindow(query), now),
);
