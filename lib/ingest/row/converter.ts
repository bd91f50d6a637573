import type { SendFacts } from "@/lib/audit/send-facts";
import type { Config } from "@/lib/config/schema";
import type { NewEvent } from "@/lib/ledger/event-type";
import { DAY_MS } from "@/lib/time/days";
import type { Row, RowItem } from "../reader";
import type { Mapping } from "../settings";
import { type EventParts, TO_EVENT } from "./event";
import { explain } from "./explain";
import { ROW_SCHEMAS } from "./fields";
import { identityOf, needsOccurrence, withOccurrence } from "./identity";
import { rowMapper } from "./mapper";
import { instantsIn, readTime, type TimeFault, type WrittenTime } from "./time";
import { isNothing, MISSING, quoted } from "./values";

export interface Conversion {
  mapping: Mapping;
  config: Config;
  /** The store's key for identities. */
  secret: string;
  sendFacts: SendFacts;
  now: number;
}

export type Converted = { event: NewEvent } | { skipped: string } | { problem: string; needsOrder?: boolean };

/** Gives 1 the first time that it is given an identity, then 2, and so on. */
export type Occurrence = (identity: string, at: number) => number;

/** Gives a function from a source's row to an event. */
export function rowConverter(
  { mapping, config, secret, sendFacts, now }: Conversion,
  occurrence: Occurrence,
): (item: RowItem) => Converted {
  const mapRow = rowMapper(mapping);
  const instantOf = instantsIn(mapping.timezone ?? config.timezone);
  const fallback = mapping.at === "now" ? { written: now, zoned: true } : timeOf(mapping.at);

  function timeOf(value: unknown): WrittenTime | TimeFault | undefined {
    return value === undefined || isNothing(value) ? undefined : readTime(value, mapping.date_order);
  }

  function checked(time: WrittenTime | TimeFault | undefined, written: unknown): WrittenTime | TimeFault {
    if (!time) return { fault: MISSING };
    if ("fault" in time || instantOf(time) <= now + DAY_MS) return time;
    return { fault: `${quoted(written ?? mapping.at)} is more than a day in the future` };
  }

  return ({ line, row, raw }) => {
    const mapped = mapRow(row);
    if (!("fields" in mapped)) return mapped;
    const { type, fields } = mapped;
    const parsed = ROW_SCHEMAS[type].safeParse(fields);
    const own = timeOf(fields.at);
    const at = checked(own ?? fallback, fields.at);
    const expires = type === "approval" ? timeOf(fields.expires) : undefined;
    if (!parsed.success || "fault" in at || (expires && "fault" in expires)) {
      const faults = [...faultOf("at", at), ...faultOf("expires", expires)];
      const problem = explain([...faults, ...(parsed.error?.issues ?? [])], row, fields, mapping);
      return { problem, needsOrder: faults.some((fault) => fault.needsOrder) };
    }

    const values: Row = parsed.data;
    const identity = identityOf(
      secret,
      type,
      expires ? { ...values, expires: expires.written } : values,
      own && at.written,
    );
    const toEvent = TO_EVENT[type] as (values: Row, parts: EventParts) => NewEvent;
    const event = toEvent(values, { at: instantOf(at), expires: expires && instantOf(expires), raw, sendFacts });
    event.identity = needsOccurrence(type, values)
      ? withOccurrence(identity, occurrence(identity, event.at))
      : identity;
    event.line = line;
    return { event };
  };
}

function faultOf(field: string, time?: WrittenTime | TimeFault) {
  return time && "fault" in time ? [{ path: [field], message: time.fault, needsOrder: time.needsOrder }] : [];
}
