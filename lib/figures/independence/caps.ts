import { counted } from "@/lib/base/format";
import type { FindingKind } from "@/lib/model/catalogue/findings";
import { FINDINGS } from "@/lib/model/catalogue/findings";
import type { Axis } from "@/lib/model/config/axes";
import type { PairName } from "@/lib/model/config/pairs";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import type { Seats } from "@/lib/model/panel-votes";

interface CapRule {
  axis: Axis;
  level: 0 | 1;
  summary(pair: PairName, count: number): string;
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
  },
  same_family: {
    axis: "model",
    level: 1,
    summary: ({ maker, checker }, count) =>
      `${checker} gave ${verdicts(count)} with a model of the same family as the one that ${maker} used.`,
  },
  shared_context: {
    axis: "context",
    level: 0,
    summary: ({ maker, checker }, count) => `${checker} gave ${verdicts(count)} from inside the context of ${maker}.`,
  },
  primed: {
    axis: "context",
    level: 1,
    summary: ({ maker, checker }, count) =>
      `${checker} gave ${verdicts(count)} after seeing the reasoning of ${maker}, or other checkers' verdicts.`,
  },
  reviewed_other_content: {
    axis: "evidence",
    level: 0,
    summary: ({ maker, checker }, count) =>
      `${checker} gave ${verdicts(count)} on content other than what ${maker} proposed.`,
  },
  too_fast_to_read: {
    axis: "evidence",
    level: 0,
    summary: ({ maker, checker }, count) =>
      `${checker} usually approves work by ${maker} faster than it can be read: ${counted(count, "approval")} took less than min_review_ms.`,
  },
  maker_invoked: {
    axis: "control",
    level: 1,
    summary: ({ maker, checker }, count) => `${maker} called ${checker} itself for ${verdicts(count)}.`,
  },
  checker_skipped: {
    axis: "control",
    level: 0,
    summary: ({ maker, checker }, count) =>
      `The gate let through ${proposals(count)} by ${maker} with no earlier verdict from ${checker}.`,
  },
  failed_open: {
    axis: "incentive",
    level: 0,
    summary: ({ maker, checker }, count) =>
      `The gate let through ${proposals(count)} by ${maker} that ${checker} had not decided: it failed or abstained.`,
  },
  asked_until_yes: {
    axis: "incentive",
    level: 1,
    summary: ({ maker, checker }, count) =>
      `${checker} gave ${counted(count, "approval")} to content from ${maker} that it had already turned down, unchanged.`,
  },
  rejection_overridden: {
    axis: "authority",
    level: 1,
    summary: ({ maker, checker }, count) =>
      `Someone overrode ${checker} to let through ${proposals(count)} by ${maker}.`,
  },
  rejection_ignored: {
    axis: "authority",
    level: 0,
    summary: ({ maker, checker }, count) =>
      `The gate let through ${proposals(count)} by ${maker} that ${checker} had turned down, and nobody else overrode it.`,
  },
} as const satisfies Partial<Record<FindingKind, CapRule>>;
export type CapKind = keyof typeof CAPS;

/** A cap in words. Where a gate went against a panel, they say how many votes it should have waited for. */
export function describeCap(kind: CapKind, pair: PairName & { panel?: Seats }, count: number) {
  const { axis, level, summary } = CAPS[kind];
  const { next } = FINDINGS[kind];
  if (!pair.panel || (kind !== "rejection_ignored" && kind !== "failed_open")) {
    return { axis, level, summary: summary(pair, count), next };
  }
  const { needs, seats } = pair.panel;
  return {
    axis,
    level,
    summary: `The gate let through ${proposals(count)} by ${pair.maker} on too few votes: ${pair.checker} had ${kind === "failed_open" ? "not decided" : "said no"}.`,
    next: `Make the gate wait for ${needs} of the ${seats.length} members to approve.`,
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
