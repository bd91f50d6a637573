import { UserError } from "@/lib/base/errors";
import type { HttpRequest } from "@/lib/base/http-request";
import type { Store } from "@/lib/store/store";
import { NO_EXPORT, otlpReader } from "./formats/otlp/json";
import { encode } from "./formats/otlp/messages";
import { otlpProtobufReader } from "./formats/otlp/protobuf";
import { ingestRequest, type Sender } from "./request";

const PROTOBUF = "application/x-protobuf";
const FORMATS = new Map([
  ["application/json", otlpReader.name],
  [PROTOBUF, otlpProtobufReader.name],
]);
const RETRY_AFTER_SECONDS = "5";

/** Loads an OTLP/HTTP export of logs. Refused records are a partial success, which the sender does not retry. */
export async function receiveLogs(store: Store, request: HttpRequest, sender: Sender, source?: string) {
  const format = FORMATS.get(contentType(request));
  if (!format) throw new UserError(`Send the export as ${[...FORMATS.keys()].join(" or ")}.`, 415);
  if (!/^(?:gzip|identity)$/i.test(request.headers.get("content-encoding") || "identity")) {
    throw new UserError("Send the export with gzip, or without compression.", 415);
  }
  const { accepted, duplicate, refused, problems } = await ingestRequest(store, request, sender, {
    source,
    mapping: { format },
  });
  const errorMessage = problems[0]?.message;
  if (errorMessage?.startsWith(NO_EXPORT) && accepted + duplicate === 0) throw new UserError(errorMessage);
  const partialSuccess = refused > 0 ? { rejectedLogRecords: String(refused), errorMessage } : undefined;
  return reply(request, "ExportResponse", { partialSuccess });
}

/** Turns one of our own error replies into OTLP's. A sender drops its batch after a 500, and keeps it after a 503. */
export async function asOtlpFailure(request: HttpRequest, failure: Response): Promise<Response> {
  const { error: message } = await failure.json();
  const init =
    failure.status >= 500
      ? { status: 503, headers: { "retry-after": RETRY_AFTER_SECONDS } }
      : { status: failure.status };
  return reply(request, "Status", { message }, init);
}

function reply(
  request: HttpRequest,
  name: "ExportResponse" | "Status",
  value: object,
  init: { status?: number; headers?: Record<string, string> } = {},
): Response {
  if (contentType(request) !== PROTOBUF) return Response.json(value, init);
  const headers = { ...init.headers, "content-type": PROTOBUF };
  return new Response(new Uint8Array(encode(name, value)), { ...init, headers });
}

function contentType(request: HttpRequest): string {
  return (request.headers.get("content-type") ?? "").replace(/;.*/, "").trim().toLowerCase();
}
