import { z } from "zod";
import { route } from "@/app/_server/route";
import { mappingSchema } from "@/lib/model/config/sources";
import { previewRetry } from "@/lib/services/ingest/retry";

export const POST = route(
  {
    summary: "Show how an import's refused rows would be read with a mended mapping",
    roles: ["owner"],
    body: z.strictObject({ mapping: mappingSchema.default({}) }),
  },
  ({ store, params: { id = "" }, body, now }) => previewRetry(store, id, body.mapping, now),
);
