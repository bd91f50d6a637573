import { buffer } from "node:stream/consumers";
import { isUserError, messageOf, UserError } from "@/lib/base/errors";
import { count } from "@/lib/base/format";
import { limited } from "@/lib/base/limited";
import type { Row } from "@/lib/model/rows/columns";
import { MAX_LINE_BYTES, MAX_REQUEST_BYTES, MIB } from "../../input/limits";
import type { Item, Reader } from "../../input/reader";
import { tooLarge } from "../../input/spool";
import { handfuls, type RecordPart } from "../records";
import { ToolCalls } from "./claude-code";
import { NO_EXPORT } from "./json";
import { decode, nested } from "./messages";
import { attributesIn, recordParts } from "./record";

/** OTLP logs as protobuf: the body of one request. */
export const otlpProtobufReader: Reader = {
  name: "otlp-protobuf",
  // The tags of `resource_logs` and `scope_logs`. The second is a control character, which text does not hold.
  recognises: ({ bytes, text }) =>
    bytes[0] === 0x0a && bytes.includes(0x12) && /service\.name|gen_ai\.evaluation\.|claude_code\./.test(text),
  async *read(input) {
    const resources = resourcesIn(await buffer(limited(input.open(), MAX_REQUEST_BYTES, tooLarge)));
    yield* handfuls(itemsIn(resources));
  },
};

const FIELDS = { resourceLogs: 1, resource: 1, scopeLogs: 2, logRecords: 2 };
/** An empty message is two bytes long. The Collector's batches hold 8,192 records. */
const MAX_MESSAGES = 200_000;

interface ResourceLogs {
  resource?: Uint8Array;
  records: Uint8Array[];
}

/** Walks the whole envelope first, so that a broken export is refused before any of it is stored. */
function resourcesIn(bytes: Uint8Array): ResourceLogs[] {
  let messages = 0;
  function* counted(parent: Uint8Array, field: number) {
    for (const message of nested(parent, field)) {
      if (++messages > MAX_MESSAGES) throw new UserError(`The export has over ${count(MAX_MESSAGES)} records.`, 413);
      yield message;
    }
  }
  try {
    return Array.from(counted(bytes, FIELDS.resourceLogs), (logs) => ({
      resource: [...counted(logs, FIELDS.resource)].at(-1),
      records: [...counted(logs, FIELDS.scopeLogs)].flatMap((scope) => [...counted(scope, FIELDS.logRecords)]),
    }));
  } catch (error) {
    throw isUserError(error) ? error : new UserError(`${NO_EXPORT} in protobuf: ${messageOf(error)}.`);
  }
}

function* itemsIn(resources: ResourceLogs[]): Generator<Item> {
  let line = 0;
  const calls = new ToolCalls();
  for (const { resource = new Uint8Array(), records } of resources) {
    const described = decoded("Resource", resource);
    const attributes = "message" in described ? attributesIn(described.message.attributes) : {};
    for (const bytes of records) {
      line++;
      const record = "problem" in described ? described : decoded("LogRecord", bytes);
      const parts: Iterable<RecordPart> =
        "message" in record ? recordParts(record.message, attributes, calls) : [record];
      for (const part of parts) yield { line, ...part };
    }
  }
  for (const part of calls.rest()) yield { line, ...part };
  if (line === 0) yield { line: 1, skipped: "an export with no log records" };
}

function decoded(name: "Resource" | "LogRecord", bytes: Uint8Array): { message: Row } | { problem: string } {
  if (bytes.length > MAX_LINE_BYTES) return { problem: `A ${name} is over the limit of ${MAX_LINE_BYTES / MIB} MiB.` };
  try {
    return { message: decode(name, bytes) };
  } catch (error) {
    return { problem: `A ${name} cannot be decoded: ${messageOf(error)}.` };
  }
}
