import type { Rate } from "@/lib/stats/rate";

/** A pair's canaries in the sample window, for the version of the checker in force at its end. */
export interface CanaryFigures {
  /** Trials on known-bad canaries. */
  bad: number;
  caught: number;
  /** Trials on known-good decoys. */
  good: number;
  false_rejections: number;
  inconclusive: number;
  unanswered: number;
  /** Known-bad canaries that were sent and never decided, each counted once. Any of them may be a miss. */
  undecided_bad: number;
  /** Trials left out, since the owner withdrew their canaries as unfair. */
  withdrawn: number;
  catch: Rate | null;
  checker_version: string | null;
}

/** What the owner is shown on deciding a planted draft. */
export interface Reveal {
  truth: "good" | "bad";
  category: string;
  /** What was wrong with it. Null for a decoy, or where the library does not say. */
  defect: string | null;
}
