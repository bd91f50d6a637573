import type { Severity } from "./problem";

/** What the catalogue says of one state of a pair. */
export interface StateKind {
  title: string;
  /** `unknown`: too little is known to judge it. */
  severity: Severity | "unknown" | "good";
  /** What follows the name of one pair, and a count of many. */
  one: string;
  many: string;
}

/** Worst first. */
const ROWS = {
  rubber_stamp: { title: "Rubber stamp", severity: "critical", one: "is a rubber stamp", many: "are rubber stamps" },
  breach: {
    title: "In breach",
    severity: "critical",
    one: "is in breach of its floor",
    many: "are in breach of their floor",
  },
  indiscriminate: {
    title: "Indiscriminate",
    severity: "serious",
    one: "cannot tell good from bad",
    many: "cannot tell good from bad",
  },
  overclaimed: {
    title: "Overclaimed",
    severity: "serious",
    one: "catches less than claimed",
    many: "catch less than claimed",
  },
  undecided: {
    title: "Mostly undecided",
    severity: "serious",
    one: "mostly fails to answer",
    many: "mostly fail to answer",
  },
  below: { title: "Under floor", severity: "warning", one: "is under its floor", many: "are under their floor" },
  silent: { title: "Silent", severity: "warning", one: "is silent", many: "are silent" },
  unclaimed: { title: "No claims", severity: "unknown", one: "has no claims", many: "have no claims" },
  insufficient: {
    title: "Too few verdicts",
    severity: "unknown",
    one: "has too few verdicts",
    many: "have too few verdicts",
  },
  dormant: { title: "Dormant", severity: "unknown", one: "is dormant", many: "are dormant" },
  ok: { title: "Clears floor", severity: "good", one: "clears its floor", many: "clear their floor" },
} as const satisfies Record<string, StateKind>;

export type State = keyof typeof ROWS;
export const STATES: Record<State, StateKind> = ROWS;
export const STATE_NAMES = Object.keys(ROWS) as State[];
