import type { Day } from "@/lib/base/days";
import type { Kind } from "./catalogue/alerts";
import type { Severity } from "./catalogue/problem";
import { SEVERITIES } from "./catalogue/problem";
import type { State } from "./catalogue/states";
import { eventType } from "./events/event-type";

/** What is wrong, in names and numbers. It goes into the ledger for good. */
export interface AlertFacts {
  kind: Kind;
  /** Tells one condition from another across passes. */
  key: string;
  subject: string;
  severity: Severity;
  title: string;
  /** Nested, because the ledger indexes a top-level `maker` and `checker` as one of that pair's own events. */
  about: { maker?: string; checker?: string; source?: string };
  /** Paths: the page that explains it, and the events behind it. */
  page: string;
  evidence?: string;
  /** For an alert on a checker: the worst state of the pairs concerned, and their makers. "" stands for all together. */
  state?: State;
  makers?: string[];
  /** Set where it was already so before an upgrade taught Dissent to see it. No channel is told. */
  quiet?: boolean;
  /** The day that an alarm opened. Its alert is not resolved before that day is over. */
  since?: Day;
  /** The claimed rate that an alarm was held against on that day. */
  claimed?: number;

  /** When a silent pair or source was last heard from. */
  heard?: number;
  /** For what can happen again while its alert is open: the number of the latest such event. */
  incident?: number;
}

export interface AlertText {
  summary: string;
  next?: string;
}

/**
 * Only `recovered` is good news. `lapsed`: it has not happened again. `withdrawn`: the claims, the config or the data
 * changed under it. `superseded`: another alert now covers it. `accepted`: the owner accepted the new rate or key.
 * `dismissed`: the owner closed it.
 */
export const RESOLUTIONS = ["recovered", "lapsed", "withdrawn", "superseded", "accepted", "dismissed"] as const;
export type Resolution = (typeof RESOLUTIONS)[number];

type Ranked = Pick<AlertFacts, "kind" | "severity">;

export function worstFirst(a: Ranked, b: Ranked): number {
  const rank = ({ kind, severity }: Ranked) => (kind === "canary_released" ? -1 : SEVERITIES.indexOf(severity));
  return rank(a) - rank(b);
}

/**
 * Three of these send no message. `changed`: its state or its makers are now others. `restated`: the same after an upgrade,
 * and the owner counts as told. `ended`: the condition behind a dismissed alert has passed.
 */
type AlertChange = "opened" | "repeated" | "changed" | "restated" | "resolved" | "ended";

export interface AlertData extends AlertFacts {
  alert: string;
  outcome: AlertChange;
  resolution?: Resolution;
  by?: string;
}

export const alertEvent = eventType<AlertData, AlertText>("alert");
