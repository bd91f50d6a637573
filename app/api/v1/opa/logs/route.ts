import { z } from "zod";
import { route } from "@/app/_server/route";
import { opaReader } from "@/lib/services/ingest/formats/opa";
import { ingestResult } from "@/lib/services/ingest/load/result";
import { ingestRequest, sourceName } from "@/lib/services/ingest/request";

export const POST = route(
  {
    summary: "Receive OPA's decision log upload",
    roles: ["writer"],
    needsNoLock: true,
    accepts: ["application/json"],
    query: z.strictObject({ source: sourceName.optional() }),
    response: ingestResult,
  },
  // Even when every decision is refused and set aside: after any other status, OPA sends the same batch for ever.
  ({ store, request, caller, query }) =>
    ingestRequest(store, request, caller, { source: query.source, mapping: { format: opaReader.name } }),
);
