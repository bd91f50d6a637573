import { z } from "zod";
import { type RouteHandler, route } from "@/app/_server/route";
import { asOtlpFailure, receiveLogs } from "@/lib/services/ingest/otlp-request";
import { sourceName } from "@/lib/services/ingest/request";

const receive = route(
  {
    summary: "Receive OTLP logs, as JSON or protobuf: Claude Code's decisions and GenAI evaluation events",
    roles: ["writer"],
    needsNoLock: true,
    accepts: ["application/json", "application/x-protobuf"],
    query: z.strictObject({ source: sourceName.optional() }),
    response: z.object({
      partialSuccess: z.object({ rejectedLogRecords: z.string(), errorMessage: z.string() }).optional(),
    }),
  },
  ({ store, request, caller, query }) => receiveLogs(store, request, caller, query.source),
);

export const POST: RouteHandler = Object.assign(
  async (...[request, context]: Parameters<RouteHandler>) => {
    const response = await receive(request, context);
    return response.ok ? response : asOtlpFailure(request, response);
  },
  { spec: receive.spec },
);
