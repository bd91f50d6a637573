import { type Finding, SEVERITIES } from "@/lib/report/types";
import type { Day } from "@/lib/time/days";

export type WatchName = "floor" | "catch" | "below" | "undecided" | "silence" | "sources" | "findings" | "self";

/** What is wrong, in names and numbers. It goes into the ledger for good. */
export interface AlertFacts {
  watch: WatchName;
  kind: string;
  /** Tells one condition from another across passes. */
  key: string;
  subject: string;
  severity: Finding["severity"];
  title: string;
  /** Not at the top, where the ledger would take an alert for one of the pair's own events. */
  about: { maker?: string; checker?: string; source?: string };
  /** Paths: the page that explains it, and the events behind it. */
  page: string;
  evidence?: string;
  /** The day that an alarm opened. Its alert is not resolved before that day is over. */
  since?: Day;
  /** The claimed rate that an alarm was held against on that day. */
  claimed?: number;
  /** The checker's version, whose change starts its canary trials afresh. */
  version?: string;
  /** When a silent pair or source was last heard from. */
  heard?: number;
  /** For what can happen again while its alert is open: the number of the latest such event. */
  incident?: number;
}

export interface AlertText {
  summary: string;
  next?: string;
}

/** Something that is wrong at the time of a pass. */
export interface Condition extends AlertFacts, AlertText {
  /** It keeps an open alert open, but opens none: it is too early to tell, or another alert has the same cause. */
  held?: boolean;
}

/**
 * Only `recovered` is good news. `lapsed`: it has not happened again. `withdrawn`: the claims, the config or the data
 * changed under it. `dismissed`: the owner closed it.
 */
export const RESOLUTIONS = ["recovered", "lapsed", "withdrawn", "dismissed"] as const;
export type Resolution = (typeof RESOLUTIONS)[number];

export interface Ending {
  resolution: Resolution;
  summary: string;
}

export function conditionKey(kind: string, ...names: string[]): string {
  return JSON.stringify([kind, ...names]);
}

type Ranked = Pick<AlertFacts, "kind" | "severity">;

export function worstFirst(a: Ranked, b: Ranked): number {
  const rank = ({ kind, severity }: Ranked) => (kind === "canary_released" ? -1 : SEVERITIES.indexOf(severity));
  return rank(a) - rank(b);
}
