import { DAY_MS } from "@/lib/base/days";
import { partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import type { Mapping } from "@/lib/model/config/sources";
import type { NewEvent } from "@/lib/model/events/leaf";
import type { Row } from "@/lib/model/rows/columns";
import { columnReader } from "@/lib/model/rows/columns";
import { addClues, type OrderClue } from "@/lib/model/rows/date-order";
import { ROW_SCHEMAS } from "@/lib/model/rows/fields";
import { instantsIn, readTime, type TimeFault, type WrittenTime } from "@/lib/model/rows/time";
import { isNothing, MISSING, quoted } from "@/lib/model/rows/values";
import type { SendFacts } from "@/lib/services/gate/send-facts";
import type { RowItem } from "../input/reader";
import { type EventParts, TO_EVENT } from "./event";
import { explain } from "./explain";
import { identityOf, needsOccurrence, withOccurrence } from "./identity";
import { rowMapper } from "./mapper";
import { reasonCoder } from "./reason-code";

export interface Conversion {
  mapping: Mapping;
  config: Config;
  /** The store's key for identities. */
  secret: string;
  sendFacts: SendFacts;
  /** Where the key is limited to some checkers' verdicts. Each is a party or a raw name. */
  checkers?: string[];
  now: number;
  /** For a log that is read in segments: what its dates have shown of their order. Converting a row adds to it. */
  clues?: Set<OrderClue>;
}

export type Converted =
  /** `labelsBy` is the flag that would read the truth that a verdict's row also holds. */
  { event: NewEvent; labelsBy?: string } | { skipped: string } | { problem: string; needsOrder?: boolean };

/** Gives 1 the first time that it is given an identity, then 2, and so on. */
export type Occurrence = (identity: string, at: number) => number;

/** Gives a function from a source's row to an event. */
export function rowConverter(
  { mapping, config, secret, sendFacts, checkers, now, clues }: Conversion,
  occurrence: Occurrence,
): (item: RowItem) => Converted {
  const mapRow = rowMapper(mapping);
  const partyFor = partyNamer(config);
  const reasonCode = reasonCoder(mapping);
  const isReadForLabels = (mapping.set?.type ?? mapping.type) === "label";
  const readTruth = columnReader(mapping.map?.truth ?? "truth");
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

  /** A sheet of verdicts seldom has a label in every row, so a row without one is skipped and not refused. */
  function isUnlabelled(row: Row, { truth, verdict }: Row): boolean {
    return (truth === undefined || isNothing(truth)) && verdict !== undefined && readTruth(row) !== undefined;
  }

  function beyondLimit(allowed: string[], type: string, checker: string): string | undefined {
    if (type === "verdict" && (allowed.includes(checker) || allowed.includes(partyFor(checker)))) return undefined;
    const what = type === "verdict" ? `a verdict of ${quoted(checker)}` : `of the type ${type}`;
    return `This key may write only the verdicts of ${allowed.join(", ")}, and this row is ${what}. Send it with another key.`;
  }

  return ({ line, row, raw }) => {
    const mapped = mapRow(row);
    if (!("fields" in mapped)) return mapped;
    const { type, fields } = mapped;
    if (isReadForLabels && type === "label" && isUnlabelled(row, fields)) return { skipped: "A verdict with no truth" };
    if (clues) addClues(clues, fields);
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
    const beyond = checkers && beyondLimit(checkers, type, String(values.checker));
    if (beyond) return { problem: beyond };
    const identity = identityOf(
      secret,
      type,
      expires ? { ...values, expires: expires.written } : values,
      own && at.written,
    );
    const toEvent = TO_EVENT[type] as (values: Row, parts: EventParts) => NewEvent;
    const event = toEvent(values, {
      at: instantOf(at),
      expires: expires && instantOf(expires),
      raw,
      sendFacts,
      reasonCode,
    });
    event.identity = needsOccurrence(type, values)
      ? withOccurrence(identity, occurrence(identity, event.at))
      : identity;
    event.line = line;
    if (type !== "verdict" || fields.truth === undefined || isNothing(fields.truth)) return { event };
    return { event, labelsBy: fields.type === undefined ? "--type label" : "--set type=label" };
  };
}

function faultOf(field: string, time?: WrittenTime | TimeFault) {
  return time && "fault" in time ? [{ path: [field], message: time.fault, needsOrder: time.needsOrder }] : [];
}
