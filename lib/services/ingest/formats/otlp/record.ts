import { z } from "zod";
import { isRow, type Row } from "@/lib/model/rows/columns";
import { anyList, checked, optionalText, type RecordPart } from "../records";
import type { ToolCalls } from "./claude-code";
import { evaluationParts } from "./evaluation";
import type { LogEvent } from "./messages";

const EVENTS = new Map<unknown, (event: LogEvent, calls: ToolCalls) => Iterable<RecordPart>>([
  ["gen_ai.evaluation.result", evaluationParts],
  ["claude_code.tool_decision", (event, calls) => calls.decisionParts(event)],
  ["claude_code.hook_execution_complete", (event, calls) => calls.hookParts(event)],
]);

const PERSONAL = /^(?:user|enduser|organization)\./;

const nanoseconds = z
  .union([z.string(), z.number()])
  .nullish()
  .transform((time) => (time && Number(time) !== 0 ? String(time) : undefined));
const hexId = optionalText.transform((id) => id?.toLowerCase());

const recordSchema = z.object({
  timeUnixNano: nanoseconds,
  observedTimeUnixNano: nanoseconds,
  eventName: optionalText,
  traceId: hexId,
  spanId: hexId,
  body: z.unknown().optional(),
  attributes: anyList,
});

/** The events in one log record, in the shape of OTLP's JSON encoding. */
export function recordParts(source: unknown, resource: Row, calls: ToolCalls): Iterable<RecordPart> {
  return checked("an OTLP log record", recordSchema, source, (record) => {
    const { timeUnixNano, observedTimeUnixNano, eventName, traceId, spanId, body } = record;
    const attributes = attributesIn(record.attributes);
    // Claude Code puts an event's full name only in the body.
    const convert = EVENTS.get(eventName) ?? EVENTS.get(attributes["event.name"]) ?? EVENTS.get(plain(body));
    if (!convert) return [{ skipped: "a log record that is neither an evaluation nor a tool decision" }];
    return convert({ time: timeUnixNano ?? observedTimeUnixNano, traceId, spanId, attributes, resource }, calls);
  });
}

/** Without those that name a person, which no figure needs. */
export function attributesIn(list: unknown): Row {
  const pairs = (Array.isArray(list) ? list : []).filter(isRow);
  const kept = pairs.filter(({ key }) => typeof key === "string" && !PERSONAL.test(key));
  return Object.fromEntries(kept.map(({ key, value }) => [key, plain(value)]));
}

function plain(value: unknown): unknown {
  if (!isRow(value)) return undefined;
  const { stringValue, boolValue, intValue, doubleValue, bytesValue, arrayValue, kvlistValue } = value;
  if (isRow(kvlistValue)) return attributesIn(kvlistValue.values);
  if (isRow(arrayValue)) return Array.isArray(arrayValue.values) ? arrayValue.values.map(plain) : [];
  const isSmallInteger = typeof intValue === "string" && /^-?\d{1,15}$/.test(intValue);
  return stringValue ?? boolValue ?? (isSmallInteger ? Number(intValue) : intValue) ?? doubleValue ?? bytesValue;
}
