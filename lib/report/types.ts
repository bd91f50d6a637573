import type { CanaryFigures } from "@/lib/canary/types";
import type { EvidenceFilter } from "@/lib/evidence/filter";
import type { Independence } from "@/lib/independence/axes";
import type { AlarmState } from "@/lib/stats/alarm";
import type { Diagnosis } from "@/lib/stats/diagnosis";
import type { labelCatch } from "@/lib/stats/label-catch";
import type { Rate } from "@/lib/stats/rate";
import type { Status } from "@/lib/stats/status";
import type { Day } from "@/lib/time/days";
import type { Window } from "@/lib/time/window";

/** The one report that pages, the API, the CLI, alerts and bundles all show. Its fields are public: add, never rename. */
export interface Report {
  window: Window;
  /** Canaries and labels are scarce, so they cover the window or the 90 days that end with it, whichever is longer. */
  sample_window: Window;
  timezone: string;
  /** Events in the window that were retracted, and so are in no figure or finding. */
  retracted: number;
  /** Worst first. */
  pairs: PairReport[];
  /** Each checker that has several makers, with all of them together. */
  checkers: CheckerReport[];
  /** Checkers that judge the same proposals, declared as a panel or not. */
  panels: PanelReport[];
  gates: GateReport[];
  checks: Check[];
  /** Worst first. */
  findings: Finding[];
}

export interface VerdictCounts {
  decided: number;
  disagreed: number;
  undecided: number;
}

/** Observed disagreement, held against a floor. */
export interface FloorReport {
  status: Status;
  floor: number | null;
  verdicts: VerdictCounts;
  disagreement: Rate | null;
  /** The chance of so few disagreements at the floor. Given only where the rate is under it. */
  p_value: number | null;
  /** Given only where the status is `insufficient`, like `last_90_days`. */
  verdicts_needed: number | null;
  last_90_days: { verdicts: VerdictCounts; disagreement: Rate | null } | null;
  /** As it stood at the window's end, with every span since the start of history. */
  alarm: AlarmState;
  /** The last day with a verdict, up to the window's end. */
  last_active: Day | null;
}

export interface PairReport extends FloorReport {
  maker: string;
  checker: string;
  /** Whether the config lists this pair, as opposed to its being found in the logs. */
  configured: boolean;
  /** Those in force at the window's end. */
  claims: { error_rate: number; catch_rate: number } | null;
  diagnosis: Diagnosis;
  /** The most that the checker can be catching, if the maker errs as claimed. */
  implied_ceiling: number | null;
  catch_alarm: AlarmState;
  canaries: CanaryFigures;
  labels: LabelFigures;
  corrected_error: Rate | null;
  corrected_error_why_not: string | null;
  expected_escapes: number | null;
  independence: Independence;
}

export interface LabelFigures extends ReturnType<typeof labelCatch> {
  bad: number;
  caught: number;
  good: number;
  false_rejections: number;
}

export interface CheckerReport extends FloorReport {
  checker: string;
  makers: string[];
}

/** What several checkers made of the bad proposals, or the known-bad canaries, that all of them decided. */
export interface PanelReport {
  /** Unique in a report. The evidence filter's `panel`. */
  id: string;
  /** Null, like `needs`, for a panel that was found in the logs. */
  name: string | null;
  needs: number | null;
  source: "labels" | "canaries";
  bad: number;
  missed_by_all: number;
  /** How many all would miss if their misses were independent. */
  expected: number;
  effective_checkers: number | null;
  seats: { checker: string; missed: number; caught_alone: number }[];
}

export interface GateReport {
  gate: string;
  /** `allowed` and `refused` are of external sends. */
  decisions: { allowed: number; refused: number; to_owner: number; dry_runs: number };
  /** At the window's end. Null where the gate logs no freezes. */
  frozen: boolean | null;
  /** The last day in the window that both its log and the sends reach. Null where it was not reconciled. */
  reconciled_through: Day | null;
}

export const SEVERITIES = ["critical", "serious", "warning"] as const;

export interface Finding {
  /** With `subject` and `group`, unique in a report. */
  kind: string;
  subject: string;
  /** Tells apart the recurring bypasses of one gate. */
  group?: string;
  severity: (typeof SEVERITIES)[number];
  /** The number of events that `evidence` opens. */
  count: number;
  /** Their numbers, or the first 100 of them. Empty where they are simply a pair's verdicts. */
  events: number[];
  evidence: EvidenceFilter;
  /** What was seen, and what to do about it, a sentence or two each. */
  summary: string;
  next: string;
  /** Whether it should raise an alert now. */
  pages: boolean;
  maker?: string;
  checker?: string;
}

/** A check that could not run must never look clean, so each says which of three things happened. */
export interface Check {
  /** The kind of finding that it looks for. */
  kind: string;
  subject: string;
  result: "passed" | "failed" | "not_checkable";
  /** How many events it looked at. */
  checked: number;
  /** The field or kind of event that the log lacks, where it is not checkable. */
  missing?: string;
}
