import type { PairName } from "@/lib/config/pairs";
import type { EvidenceFilter } from "@/lib/evidence/filter";
import { counted } from "@/lib/format";
import type { Seats } from "@/lib/panels/votes";
import type { Axis } from "./axes";

interface CapRule {
  axis: Axis;
  level: 0 | 1;
  summary(pair: PairName, count: number): string;
  next: string;
}

const verdicts = (count: number) => counted(count, "verdict");
const proposals = (count: number) => counted(count, "proposal");

/** Everything that a log can show against a pair's independence, and the level that it holds an axis to. */
export const CAPS = {
  self_review: {
    axis: "model",
    level: 0,
    summary: ({ maker, checker }, count) =>
      `In ${verdicts(count)} by ${checker} on work by ${maker}, one name or one model both made and checked it.`,
    next: "Have another model, a program or another person check that work.",
  },
  same_family: {
    axis: "model",
    level: 1,
    summary: ({ maker, checker }, count) =>
      `${checker} gave ${verdicts(count)} with a model of the same family as the one that ${maker} used.`,
    next: "Use a checker from another vendor, a program or a person.",
  },
  shared_context: {
    axis: "context",
    level: 0,
    summary: ({ maker, checker }, count) => `${checker} gave ${verdicts(count)} from inside the context of ${maker}.`,
    next: "Run the checker in a fresh context that holds only the proposal.",
  },
  primed: {
    axis: "context",
    level: 1,
    summary: ({ maker, checker }, count) =>
      `${checker} gave ${verdicts(count)} after seeing the reasoning of ${maker}, or other checkers' verdicts.`,
    next: "Leave the maker's reasoning and earlier verdicts out of what the checker is given.",
  },
  reviewed_other_content: {
    axis: "evidence",
    level: 0,
    summary: ({ maker, checker }, count) =>
      `${checker} gave ${verdicts(count)} on content other than what ${maker} proposed.`,
    next: "Give the checker the final content, and check again after any edit.",
  },
  too_fast_to_read: {
    axis: "evidence",
    level: 0,
    summary: ({ maker, checker }, count) =>
      `${checker} usually approves work by ${maker} faster than it can be read: ${counted(count, "approval")} took less than min_review_ms.`,
    next: "Send this person fewer proposals, or have another checker go first.",
  },
  maker_invoked: {
    axis: "control",
    level: 1,
    summary: ({ maker, checker }, count) => `${maker} called ${checker} itself for ${verdicts(count)}.`,
    next: "Have the pipeline call the checker, so that the maker cannot choose when and how.",
  },
  checker_skipped: {
    axis: "control",
    level: 0,
    summary: ({ maker, checker }, count) =>
      `The gate let through ${proposals(count)} by ${maker} with no earlier verdict from ${checker}.`,
    next: "Make the gate wait for the checker's approval.",
  },
  failed_open: {
    axis: "incentive",
    level: 0,
    summary: ({ maker, checker }, count) =>
      `The gate let through ${proposals(count)} by ${maker} that ${checker} had not decided: it failed or abstained.`,
    next: "Block the work until the checker has approved it.",
  },
  asked_until_yes: {
    axis: "incentive",
    level: 1,
    summary: ({ maker, checker }, count) =>
      `${checker} gave ${counted(count, "approval")} to content from ${maker} that it had already turned down, unchanged.`,
    next: "Let only changed content be submitted again.",
  },
  rejection_overridden: {
    axis: "authority",
    level: 1,
    summary: ({ maker, checker }, count) =>
      `Someone overrode ${checker} to let through ${proposals(count)} by ${maker}.`,
    next: "Read the overrides. If they are routine, fix the checker or the maker instead.",
  },
  rejection_ignored: {
    axis: "authority",
    level: 0,
    summary: ({ maker, checker }, count) =>
      `The gate let through ${proposals(count)} by ${maker} that ${checker} had turned down, and nobody else overrode it.`,
    next: "Make a rejection stop the work.",
  },
} as const satisfies Record<string, CapRule>;
export type CapKind = keyof typeof CAPS;

/** A cap in words. Where a gate went against a panel, they say how many votes it should have waited for. */
export function describeCap(kind: CapKind, pair: PairName & { panel?: Seats }, count: number) {
  const { axis, level, summary, next } = CAPS[kind];
  if (!pair.panel || (kind !== "rejection_ignored" && kind !== "failed_open")) {
    return { axis, level, summary: summary(pair, count), next };
  }
  const { needs, seats } = pair.panel;
  return {
    axis,
    level,
    summary: `The gate let through ${proposals(count)} by ${pair.maker} on too few votes: ${pair.checker} had ${kind === "failed_open" ? "not decided" : "said no"}.`,
    next: `Make the gate wait for ${needs} of the ${seats.length} seats to approve.`,
  };
}

/** What came of looking for one cap in one pair's window. */
export interface Probe {
  kind: CapKind;
  /** How many events had what the test needs. With none, `missing` says what they lack. */
  checked: number;
  missing: string;
  count: number;
  /** The first `limit` of the events counted, oldest first. A limit of -1 is none. */
  events(limit: number): number[];
  /** Where a plain filter opens exactly those events. */
  counted?: EvidenceFilter["counted"];
}

/** A probe whose events are already in hand. */
export function probeOf(kind: CapKind, checked: number, missing: string, seqs: number[]): Probe {
  return { kind, checked, missing, count: seqs.length, events: (limit) => (limit < 0 ? seqs : seqs.slice(0, limit)) };
}
