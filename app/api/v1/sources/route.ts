import { z } from "zod";
import { route } from "@/app/_server/route";
import { sourceSummaries } from "@/lib/ingest/sources";
import { sourceSummary } from "@/lib/ingest/views";

export const GET = route(
  {
    summary: "List the sources of events",
    roles: ["auditor"],
    response: z.object({ sources: z.array(sourceSummary) }),
  },
  ({ store }) => ({ sources: sourceSummaries(store.db, store.config()) }),
);
