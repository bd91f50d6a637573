import { z } from "zod";
import { route } from "@/app/_server/route";
import { ingestResult } from "@/lib/ingest/result";
import { retryRefused } from "@/lib/ingest/retry";
import { mappingSchema } from "@/lib/ingest/settings";

export const POST = route(
  {
    summary: "Read an import's refused rows again, with a mended mapping",
    roles: ["owner"],
    body: z.strictObject({ mapping: mappingSchema.default({}) }),
    response: ingestResult,
  },
  ({ store, params: { id = "" }, body, now }) => retryRefused(store, id, body.mapping, now),
);
