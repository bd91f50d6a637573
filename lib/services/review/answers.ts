import { compareText } from "@/lib/base/collections";
import type { AnswerData } from "@/lib/model/review";
import type { StoredEvent } from "@/lib/store/queries/events";
import type { ReviewItem } from "./items";

export type ItemAnswer = StoredEvent<AnswerData, { note?: string }>;

export interface AnsweredItem extends ReviewItem {
  state: "open" | "acknowledged" | "snoozed";
  /** The last week of the snooze. */
  through?: string;
  /** In an open group, how many entries have no answer while others do. */
  unanswered: number;
  /** From this week and earlier ones, oldest first. */
  notes: { event: number; at: number; by?: string; text: string }[];
}

/**
 * Lays the owner's answers, oldest first, over a week's items. An acknowledgement lasts for its week and a snooze for
 * its span. An item stays open until every entry in it is covered.
 */
export function withAnswers(items: ReviewItem[], answers: ItemAnswer[], week: string): AnsweredItem[] {
  const sofar = answers.filter(({ data }) => data.week <= week).sort((a, b) => compareText(a.data.week, b.data.week));
  const standing = new Map<string, AnswerData>();
  for (const { data } of sofar) {
    if (data.outcome !== "noted") for (const key of data.entries) standing.set(key, data);
  }
  const covers = ({ outcome, week: from, through = from }: AnswerData) => outcome !== "reopened" && week <= through;

  return items.map((item) => {
    const keys = new Set(item.entries.map(({ key }) => key));
    const covering = [...keys].flatMap((key) => standing.get(key) ?? []).filter(covers);
    const notes = sofar.flatMap(({ seq, at, origin, data, text }) =>
      text?.note && data.entries.some((key) => keys.has(key))
        ? { event: seq, at, by: origin.key, text: text.note }
        : [],
    );
    const unanswered = keys.size - covering.length;
    if (unanswered > 0) return { ...item, notes, unanswered, state: "open" };
    if (covering.some(({ outcome }) => outcome !== "snoozed"))
      return { ...item, notes, unanswered, state: "acknowledged" };
    return { ...item, notes, unanswered, state: "snoozed", through: covering.map(({ through }) => through).sort()[0] };
  });
}
