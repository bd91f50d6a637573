import { words } from "@/lib/base/format";
import type { EventView } from "./event-view";

export interface EventDescription {
  /** Whom or what it is about. */
  subject: string | null;
  outcome: string | null;
  /** The reason given, or else the next most telling text. */
  detail: string | null;
}

/** A line's worth of any event, from the field names that all types share. */
export function describeEvent({ type, data, text, origin }: EventView): EventDescription {
  const frozen = typeof data.frozen === "boolean" && (data.frozen ? "frozen" : "unfrozen");
  const outcome = firstText(data.outcome, data.verdict, data.truth, data.decision, data.result, frozen);
  const who = firstText(data.actor, data.approver, data.by);
  const gate = firstText(data.gate);
  const code = firstText(data.reason);
  return {
    subject:
      (gate && who ? `${who} at ${gate}` : null) ??
      firstText(gate, who, data.name, data.subject, data.week, data.import, data.key, origin.key),
    outcome: outcome && words(outcome),
    detail: firstText(
      text?.reason,
      code && words(code),
      text?.summary,
      text?.subject,
      text?.note,
      text?.error,
      data.category,
      text?.category,
      type === "send" && data.message_id,
    ),
  };
}

function firstText(...values: unknown[]): string | null {
  return values.find((value): value is string => typeof value === "string" && value !== "") ?? null;
}
