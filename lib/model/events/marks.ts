import { isDecided, isDisagreement, type VerdictData } from "./verdicts";

/**
 * What a verdict counts as, one bit each. Rollups sum these bits and the evidence list filters on them, which is why a
 * count always opens exactly the events that it counts.
 */
export const MARKS = {
  approved: 1 << 0,
  /** A later decided verdict by the same checker on the same proposal. */
  repeated: 1 << 1,
  has_contexts: 1 << 2,
  has_saw: 1 << 3,
  has_both_hashes: 1 << 4,
  has_latency: 1 << 5,
  has_invoked_by: 1 << 6,
  has_content_hash: 1 << 7,
  disagreed: 1 << 8,
  undecided: 1 << 9,
  caught: 1 << 10,
  missed: 1 << 11,
  false_rejection: 1 << 12,
  passed: 1 << 13,
  shared_context: 1 << 14,
  primed: 1 << 15,
  reviewed_other_content: 1 << 16,
  maker_invoked: 1 << 17,
} as const;
export type Mark = keyof typeof MARKS;

/** Marks from this one up are rare, and the `events_notable` index holds only the events that have one. */
export const FIRST_NOTABLE = MARKS.disagreed;

export const DECIDED = MARKS.approved | MARKS.disagreed;
/** Every live verdict has exactly one of these. */
export const LIVE = DECIDED | MARKS.undecided | MARKS.repeated;
/** No later verdict or label changes what these count as. The `events_by_proposal` index can skip them. */
export const UNCOUNTED = MARKS.undecided | MARKS.repeated;
const FROM_STORY = LIVE | MARKS.caught | MARKS.missed | MARKS.false_rejection | MARKS.passed;

/** A verdict, label or canary reveal, as far as marks depend on it. */
export interface StoryEvent {
  type: string;
  at: number;
  outcome: string | null;
  /** The raw maker and checker names, as one key. */
  pair: string;
  /** Settles a tie between verdicts that differ only in their models, whatever their order of arrival. */
  models: string;
  /** 1 where it came from a file, a request or a followed log, and 0 where it was decided in Dissent. */
  ingested: number;
  marks: number;
}

/** The marks that a verdict has whatever else is known about its proposal. */
export function ownMarks(verdict: VerdictData): number {
  const { maker_context, checker_context, saw, content_hash, reviewed_hash, invoked_by } = verdict;
  let marks = 0;
  if (maker_context && checker_context) {
    marks |= MARKS.has_contexts | (maker_context === checker_context ? MARKS.shared_context : 0);
  }
  if (saw?.includes("rationale") || saw?.includes("verdicts")) marks |= MARKS.has_saw | MARKS.primed;
  // Earlier turns may hold anything, so such a verdict cannot show that the checker was not primed.
  else if (saw && !saw.includes("earlier_turns")) marks |= MARKS.has_saw;
  if (content_hash) marks |= MARKS.has_content_hash;
  if (content_hash && reviewed_hash && !verdict.content_hash_derived) {
    marks |= MARKS.has_both_hashes | (content_hash === reviewed_hash ? 0 : MARKS.reviewed_other_content);
  }
  if (verdict.latency_ms !== undefined) marks |= MARKS.has_latency;
  if (invoked_by) marks |= MARKS.has_invoked_by | (invoked_by === verdict.maker ? MARKS.maker_invoked : 0);
  return marks;
}

/** The marks of each event in one proposal's story. They depend on the set of events, never on its order. */
export function storyMarks(story: readonly StoryEvent[]): number[] {
  const firstDecided = new Map<string, StoryEvent>();
  let label: StoryEvent | undefined;
  for (const event of story) {
    if (event.type === "canary") return story.map(() => 0);
    if (event.type === "label") {
      if (!label || replacesLabel(event, label)) label = event;
    } else if (isDecided(event.outcome)) {
      const first = firstDecided.get(event.pair);
      if (!first || precedes(event, first)) firstDecided.set(event.pair, event);
    }
  }
  return story.map((event) => {
    if (event.type !== "verdict") return 0;
    const own = event.marks & ~FROM_STORY;
    if (!isDecided(event.outcome)) return own | MARKS.undecided;
    if (firstDecided.get(event.pair) !== event) return own | MARKS.repeated;
    return own | countedMarks(isDisagreement(event.outcome), label?.outcome);
  });
}

type LabelRank = Pick<StoryEvent, "ingested" | "at" | "outcome">;

/** An ingested row can carry any date, so it never displaces what was decided in Dissent. */
export function replacesLabel(a: LabelRank, b: LabelRank): boolean {
  if (a.ingested !== b.ingested) return a.ingested < b.ingested;
  return a.at > b.at || (a.at === b.at && a.outcome === "bad");
}

function precedes(a: StoryEvent, b: StoryEvent): boolean {
  if (a.ingested !== b.ingested) return a.ingested < b.ingested;
  if (a.at !== b.at) return a.at < b.at;
  if (isDisagreement(a.outcome) !== isDisagreement(b.outcome)) return isDisagreement(a.outcome);
  return a.models < b.models;
}

function countedMarks(disagreed: boolean, truth: string | null | undefined): number {
  if (truth === "bad") return disagreed ? MARKS.disagreed | MARKS.caught : MARKS.approved | MARKS.missed;
  if (truth === "good") return disagreed ? MARKS.disagreed | MARKS.false_rejection : MARKS.approved | MARKS.passed;
  return disagreed ? MARKS.disagreed : MARKS.approved;
}
