import { z } from "zod";
import { route } from "@/app/_server/route";
import { mappingSchema } from "@/lib/model/config/sources";
import { ingestResult } from "@/lib/services/ingest/load/result";
import { ingestRequest, sourceName } from "@/lib/services/ingest/request";

export { GET } from "./list";

const { format, type, at } = mappingSchema.shape;

export const POST = route(
  {
    summary: "Load events: JSON Lines, a JSON array or CSV, gzipped or not",
    roles: ["writer"],
    query: z.strictObject({ source: sourceName.optional(), format, type, at }),
    response: ingestResult,
    needsNoLock: true,
  },
  async ({ store, request, caller, query: { source, ...mapping } }) => {
    const result = await ingestRequest(store, request, caller, { source, mapping });
    const isAllRefused = result.refused > 0 && result.accepted + result.duplicate === 0;
    return isAllRefused ? Response.json({ error: result.problems[0]?.message, ...result }, { status: 422 }) : result;
  },
);
