import { z } from "zod";
import { windowQuery } from "@/lib/base/window";
import { STATE_NAMES } from "./catalogue/states";
import { blindSpot, segmentFields, thresholds } from "./comparison-details";

const total = z.int().min(0);
const share = z.number().min(0).max(1);
const range = z.object({ low: share, high: share });
const days = z.object({ from: z.iso.date(), to: z.iso.date() });
const source = z.enum(["labels", "canaries"]);
const side = z.string().min(1).optional();

/** How a comparison is asked for, in a URL or on the command line. */
export const comparisonQuery = windowQuery.extend({
  source: source.optional().describe("Where the truth comes from. By default, whichever says more."),
  maker: z.string().min(1).optional().describe("Only this maker's work"),
  a: side.describe(
    "A checker, or CHECKER@MODEL or CHECKER@VERSION, to test against `b`. Alone, a checker to find a replacement for and whose misses to list.",
  ),
  b: side,
  by: z.string().min(1).optional().describe("A tag, or category, maker, maker_model, checker_model or checker_version"),
});
export type ComparisonQuery = z.infer<typeof comparisonQuery>;

/** Counts are plain, so that they open their events. Rates weight the labels where only some proposals have one. */
const score = z.object({
  bad: total,
  caught: total,
  good: total,
  false_rejections: total,
  catch: range.extend({ rate: share.nullable() }).nullable().describe("With its 95% interval"),
  false_rejection: range.extend({ rate: share }).nullable(),
  balanced_accuracy: share.nullable().describe("(catch + 1 − false rejections) / 2. Null without both rates."),
  balanced_interval: range.nullable(),
  kappa: z.number().nullable().describe("Cohen's, against the truth"),
});
export type Score = z.infer<typeof score>;

const undecided = z.object({
  undecided_bad: total.describe("Bad items that it was given and never decided. A score's counts leave them out."),
  undecided_good: total,
});
export type Undecided = z.infer<typeof undecided>;

const segment = z.object({
  ...segmentFields,
  ...score.shape,
  ...undecided.shape,
  rerun: z
    .boolean()
    .describe("Whether it is CHECKER@VALUE, whose second verdicts on a proposal count in no other figure"),
});
export type Segment = z.infer<typeof segment>;

const checker = z.object({
  checker: z.string(),
  rank: total.nullable().describe("From 1. Null where `why_not` says why it has none."),
  why_not: z.string().nullable(),
  ...score.shape,
  ...undecided.shape,
  at_worst: score
    .nullable()
    .describe(
      "Where over 10% of its bad or good items are undecided: its score with those as wrong. The rank goes by it.",
    ),
  loses_to: z
    .object({ checker: z.string(), balanced_accuracy: share, against: share })
    .nullable()
    .describe("A checker ranked lower that is shown to be better on shared items: the next, or for the first, any"),
  weighted: z.boolean().describe("Whether its rates are estimates from labels on some of its proposals"),
  makers: z.array(z.string()),
  state: z.enum(STATE_NAMES).describe("The worst of its pairs' states, and of its verdicts taken together"),
  since: z.iso
    .date()
    .nullable()
    .describe("The day of the latest change or alarm among its pairs. Earlier answers are left out."),
  next: z
    .object({ checker: z.string(), told_apart: z.boolean(), same_items: z.boolean() })
    .nullable()
    .describe("How it stands to the checker ranked just below it"),
  variants: z.array(z.string()).describe("Its models and versions, where it has had several"),
  measured: z.array(z.string()).describe("Those of them whose answers are in its figures"),
  unmeasured: z
    .string()
    .nullable()
    .describe("The model or version that ran last, where the figures are an earlier one's"),
  segments: z.array(segment).describe("One for each value of `by`, up to 100. The weakest come first."),
  segments_left_out: total,
});
export type ComparedChecker = z.infer<typeof checker>;

const panel = z.object({
  checkers: z.array(z.string()),
  needs: total.describe("How many of them must approve"),
  chosen: z.boolean().describe("Whether it was the best of all on the half that chose"),
  ...score.shape,
  alone: z.object({ checker: z.string(), ...score.shape }).describe("Its best member by itself, on the same items"),
  told_apart: z.boolean().describe("Whether its balanced accuracy is shown to differ from that member's"),
  seats_at_worst: z
    .array(z.string())
    .describe("The members with an `at_worst`, whose undecided items count as wrong votes"),
});
export type ComparedPanel = z.infer<typeof panel>;

/** "2-of-3": what tells one of the best panels from the others. */
export function panelKind({ needs, checkers }: Pick<ComparedPanel, "needs" | "checkers">): string {
  return `${needs}-of-${checkers.length}`;
}

const paired = z.object({
  shared: total.describe("Items that both decided"),
  only_a: total.describe("Those that A rejected and B approved"),
  only_b: total,
  p_value: share.describe("Of the exact two-sided McNemar test"),
  weighted_p_value: share
    .nullable()
    .describe("Where `weighted`, the same allowing for each item's chance of a label. Null if too few have one."),
  stricter: z
    .enum(["a", "b"])
    .nullable()
    .describe("Which rejects more, where p is at most 0.05: the weighted p, if `weighted`"),
});
export type Paired = z.infer<typeof paired>;

const answer = z.object({ seq: total, reason: z.string().nullable() });
const flip = z.object({
  item: z.string().describe("The proposal's id, or the canary's name"),
  maker: z.string(),
  truth: z.enum(["good", "bad"]),
  rejected_by: z.enum(["a", "b"]),
  input: z.string().nullable(),
  content: z.string().nullable(),
  a: answer,
  b: answer,
});
export type Flip = z.infer<typeof flip>;

const versus = z.object({
  a: z.string(),
  b: z.string(),
  bad: paired,
  good: paired,
  scores: z.object({ a: score, b: score }).describe("Each on the shared items"),
  weighted: z.boolean().describe("Whether only some of their proposals have a label"),
  undecided: z.object({ a: undecided, b: undecided }).describe("Among the items that both were given"),
  at_worst: z
    .object({ sides: z.array(z.enum(["a", "b"])), bad: paired, good: paired, scores: z.object({ a: score, b: score }) })
    .nullable()
    .describe("Where a side left over 10% of the bad or good items undecided: the same with those as wrong answers"),
  better: z.enum(["a", "b"]).nullable().describe("By `at_worst`, if there is one. Null where neither is shown to be."),
  summary: z.string(),
  flipped: z.array(flip).describe("Up to 25 of each of the four kinds, newest first"),
});
export type Versus = z.infer<typeof versus>;

const replacement = z.object({
  checker: z.string(),
  instead: z
    .string()
    .nullable()
    .describe("The checker, or CHECKER@MODEL, that beats it on shared items and is fit to use"),
  answer: z.string(),
  why: z.string(),
  rival: z.object({ name: z.string(), source }).nullable().describe("`instead`, or else the one that comes closest"),
  next: z
    .object({ text: z.string(), command: z.string().nullable() })
    .nullable()
    .describe("How to try another, where none is shown to be better"),
});
export type Replacement = z.infer<typeof replacement>;

/** Its fields are public: add, never rename. */
export const comparisonSchema = z.object({
  window: days,
  sample_window: days.describe("What labels and canaries cover"),
  source,
  sources: z.array(source).describe("Those that have something to show"),
  maker: z.string().nullable(),
  summary: z.string().describe("Which checker is best, in a sentence or two"),
  checkers: z.array(checker).describe("Best first, then those with no rank"),
  panels: z.array(panel).describe("The best of each size and `needs`: chosen on half the items, scored on the rest"),
  versus: versus.nullable(),
  replacement: replacement.nullable().describe("Where `a` is given alone: what to use in its place"),

  by: z.string().nullable(),
  tags: z.array(z.string()).describe("What is worth giving as `by`"),
  blind_spots: z.array(blindSpot).describe("From labels, under any tag. Up to 5 for each checker."),
  thresholds: z.array(thresholds).describe("From labels, for each checker that logs scores"),
});
export type Comparison = z.infer<typeof comparisonSchema>;
