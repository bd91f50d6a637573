import { numberOf } from "@/lib/model/rows/values";
import { wordKey } from "@/lib/model/rows/words";

export interface ScoreFields {
  verdict: unknown;
  score?: unknown;
  error?: string;
}

/** The score is set too, so that `--map verdict=score` cannot turn a broken judge into a verdict. */
export const BROKEN: ScoreFields = { verdict: "error", score: "error" };

const ANSWERS = new Map(Object.entries({ true: 1, yes: 1, y: 1, false: 0, no: 0, n: 0 }));

/**
 * What a metric's value says, left for the user's words and thresholds to interpret. Yes and no become 1 and 0, and need a
 * direction like any number: "yes" is bad news from a metric named hallucination.
 */
export function outcomeOf(value: unknown): ScoreFields {
  if (value === null || value === undefined || isNoNumber(value)) {
    return BROKEN;
  }
  const score = ANSWERS.get(wordKey(value)) ?? numberOf(value);
  return { verdict: score ?? value, score };
}

function isNoNumber(value: unknown): boolean {
  return typeof value !== "object" && /^[+-]?(?:nan|inf|infinity)?$/.test(wordKey(value));
}
