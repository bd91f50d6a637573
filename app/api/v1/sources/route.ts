import { z } from "zod";
import { route } from "@/app/_server/route";
import { sourceSummary } from "@/lib/model/imports";
import { sourceSummaries } from "@/lib/store/imports/sources";

export const GET = route(
  {
    summary: "List the sources of events",
    roles: ["auditor"],
    response: z.object({ sources: z.array(sourceSummary) }),
  },
  ({ store }) => ({ sources: sourceSummaries(store.db, store.config()) }),
);
