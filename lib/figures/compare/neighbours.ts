import { sumOf } from "@/lib/base/collections";
import type { ComparedChecker, Score } from "@/lib/model/comparison";
import type { Standing } from "./ranking";
import { duelsOf, moreAccurate, type SharedWork } from "./shared";
import { tested } from "./versus";

/** Two checkers saw the same items where each decided this share of the other's. A few errors do not part them. */
const SAME_ITEMS = 0.9;

/** How a ranked checker stands to the one just below it. */
export function againstNext(work: SharedWork, upper: Standing, lower: Standing): NonNullable<ComparedChecker["next"]> {
  const duels = duelsOf(work, upper.scored.checker, lower.scored.checker);
  const bad = duels.filter(({ truth }) => truth === "bad").length;
  const isShared = ({ earned }: Standing) =>
    bad >= SAME_ITEMS * earned.bad && duels.length - bad >= SAME_ITEMS * earned.good;
  const methods = [upper, lower].map(({ scored }) => scored.figures.method);
  // An estimate describes all of a checker's work, and a plain share only its labelled work.
  const same_items = isShared(upper) && isShared(lower) && methods[0] === methods[1];
  const told_apart =
    same_items && methods[0] === "census" ? moreAccurate(duels) === "a" : isAbove(upper.earned, lower.earned);
  return { checker: lower.scored.checker, told_apart, same_items };
}

/** Of some checkers ranked lower, the one that beats it by most on the items that they share. Its rank came of easier work. */
export function losesTo(work: SharedWork, upper: Standing, lower: readonly Standing[]): ComparedChecker["loses_to"] {
  const sideOf = ({ scored, answers }: Standing) => ({ answers: answers(), isCovered: scored.isCovered });
  // Two that each decided nearly everything saw the same items, so their ranks already say which is better.
  const nearlyAll = (1 + SAME_ITEMS) / 2;
  const bad = sumOf(work.trials, ({ truth }) => Number(truth === "bad"));
  const sawAll = ({ earned, scored }: Standing) =>
    scored.figures.method === "census" &&
    earned.bad >= nearlyAll * bad &&
    earned.good >= nearlyAll * (work.trials.length - bad);
  const winners = lower.flatMap((other) => {
    if (sawAll(upper) && sawAll(other)) return [];
    const { checker } = other.scored;
    const duels = duelsOf(work, upper.scored.checker, checker);
    if (moreAccurate(duels) !== "b") return [];
    const { better, scores } = tested({ a: sideOf(upper), b: sideOf(other), duels });
    const [against, balanced_accuracy] = [scores.a.balanced_accuracy ?? 0, scores.b.balanced_accuracy ?? 0];
    return better === "b" ? { checker, balanced_accuracy, against } : [];
  });
  return winners.sort((a, b) => b.balanced_accuracy - b.against - (a.balanced_accuracy - a.against))[0] ?? null;
}

/** Whether the 95% interval of the difference between two independent scores lies above 0. */
export function isAbove(upper: Score, lower: Score): boolean {
  const [high, low] = [upper.balanced_accuracy ?? 0, lower.balanced_accuracy ?? 0];
  return (
    high - low > Math.hypot(high - (upper.balanced_interval?.low ?? 0), (lower.balanced_interval?.high ?? 1) - low)
  );
}
