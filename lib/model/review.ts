import type { Window } from "@/lib/base/window";
import type { State } from "./catalogue/states";
import type { ConfigData } from "./events/config";
import { eventType } from "./events/event-type";
import type { Check, Finding, PairReport, Report, TrialCounts } from "./report";

export interface PairFigures
  extends Pick<PairReport, "maker" | "checker" | "status" | "diagnosis" | "floor" | "claims" | "verdicts"> {
  /** Absent from a sign-off made under method 1. */
  state?: State;
  canaries: TrialCounts;
  labels: TrialCounts;
  independence: number;
}

/** What a sign-off keeps of a report: the counts and conclusions, from which every rate follows. It is stored. */
export interface WeekFigures {
  /** The version of the method behind its conclusions. Absent for version 1. */
  method?: number;
  pairs: PairFigures[];
  checkers: Pick<Report["checkers"][number], "checker" | "status" | "floor" | "verdicts">[];
  findings: Pick<Finding, "kind" | "subject" | "group" | "severity" | "count">[];
  checks: Record<Check["result"], number>;
}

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
