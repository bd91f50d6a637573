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
export function describeEvent(event: EventView): EventDescription {
  const { type, data, text, origin } = event;
  const frozen = typeof data.frozen === "boolean" && (data.frozen ? "frozen" : "unfrozen");
  const outcome = firstText(data.outcome, data.verdict, data.truth, data.decision, data.result, frozen);
  const who = firstText(data.actor, data.approver, data.by);
  const gate = firstText(data.gate);
  const code = firstText(data.reason);
  // Whoever loaded a log did not do what its rows record.
  const doer = origin.import ? null : origin.key;
  return {
    subject:
      (gate && who ? `${who} at ${gate}` : null) ??
      firstText(gate, who, senderOf(event), data.name, data.subject, data.week, data.import, data.key, doer),
    outcome: outcome && words(outcome),
    detail: firstText(
      text?.reason,
      code && words(code),
      text?.summary,
      text?.subject,
      text?.note,
      text?.error,
      // A category names a kind of fault, so good work has none worth showing.
      data.truth !== "good" && data.category,
      text?.category,
      type === "send" && data.message_id,
    ),
  };
}

/** Whom a mail or a draft says that it is from. */
export function senderOf({ type, text }: EventView): string | null {
  if (type !== "send" && type !== "draft") return null;
  const headers = Object.entries(text?.headers ?? {});
  return firstText(text?.from, headers.find(([name]) => name.toLowerCase() === "from")?.[1], senderInRow(text?.raw));
}

/** A send has no field for its sender, but a row of JSON often names one all the same. */
function senderInRow(raw: unknown): string | null {
  if (typeof raw !== "string" || !/"(from|sender)"/.test(raw)) return null;
  try {
    const row = JSON.parse(raw);
    return firstText(row.from, row.sender);
  } catch {
    return null;
  }
}

function firstText(...values: unknown[]): string | null {
  return values.find((value): value is string => typeof value === "string" && value !== "") ?? null;
}

/** What a verdict counts as, in the pages' words. */
export function plainWord(mark: string): string {
  return mark === "disagreed" ? "rejected" : words(mark);
}
