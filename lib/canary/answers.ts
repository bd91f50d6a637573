import { firstRuling } from "@/lib/panels/votes";
import type { CheckerAnswer, Commitment, Planted } from "./planted";

/** Gives each part its checker's answer. A panel's own is derived from its seats'. */
export function answerFor(
  canary: Planted,
  answers: ReadonlyMap<string, CheckerAnswer>,
): (part: Commitment) => CheckerAnswer {
  return ({ checker }) => {
    if (!canary.panel || checker !== canary.checker) return answers.get(checker) ?? { outcome: "unanswered" };
    const votes = [...answers].map(([seat, { outcome }]) => ({ seat, at: 0, outcome }));
    const ruling = firstRuling(canary.panel, votes)?.ruling;
    if (!ruling) return { outcome: "unanswered" };
    const reason = votes.map(({ seat, outcome }) => `${seat}: ${outcome}`).join(", ");
    return { outcome: OUTCOMES[ruling], reason };
  };
}

const OUTCOMES = { approved: "approve", disagreed: "reject", undecided: "inconclusive" } as const;
