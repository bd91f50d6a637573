import { z } from "zod";
import { route } from "@/app/_server/route";
import { mappingSchema } from "@/lib/model/config/sources";
import { ingestResult } from "@/lib/services/ingest/load/result";
import { retryRefused } from "@/lib/services/ingest/retry";

export const POST = route(
  {
    summary: "Read an import's refused rows again, with a mended mapping",
    roles: ["owner"],
    body: z.strictObject({ mapping: mappingSchema.default({}) }),
    response: ingestResult,
  },
  ({ store, params: { id = "" }, body, now }) => retryRefused(store, id, body.mapping, now),
);
