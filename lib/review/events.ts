import type { ConfigData } from "@/lib/config/event";
import { eventType } from "@/lib/ledger/event-type";
import type { Window } from "@/lib/time/window";
import type { WeekFigures } from "./figures";

export const ANSWERS = ["acknowledged", "snoozed", "reopened", "noted"] as const;

export interface AnswerData {
  week: string;
  outcome: (typeof ANSWERS)[number];
  /** The keys of the entries that the item held. */
  entries: string[];
  /** The last week that a snooze covers. */
  through?: string;
}

/** The owner's answer to one item of a review. */
export const answerEvent = eventType<AnswerData, { note?: string }>("acknowledgement");

export interface SignOffData {
  week: string;
  window: Window;
  /** How the review's items stood. */
  items: { open: number; acknowledged: number; snoozed: number };
  figures: WeekFigures;
  /** The version in force, and its event's number. Null where there has never been a config. */
  config: (ConfigData & { event: number }) | null;
}

export const signOffEvent = eventType<SignOffData, { note?: string }>("sign_off");
