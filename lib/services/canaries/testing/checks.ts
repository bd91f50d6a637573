import { counted, percent } from "@/lib/base/format";
import { CATCH_MARGIN, discriminates, FEWEST_GOOD } from "@/lib/stats/diagnosis";
import { isUnder } from "@/lib/stats/is-under";
import { type Rate, smoothed, TAIL, Z } from "@/lib/stats/rate";
import type { Comparison } from "./baseline";
import { type ItemResult, type Tally, tally } from "./results";

/** What a checker is held to. */
export interface Limits {
  claim: number | null;
  min_catch: number | null;
  max_false_rejections: number | null;
}

export interface Check {
  check: "answers" | "library" | "discriminates" | "catch" | "false_rejections" | "baseline";
  passed: boolean;
  /** A clause about the checker. It never gives one measured rate without the other. */
  why: string;
}

type Outcome = Omit<Check, "check">;

/** The share of either kind that may go without a verdict, so that one dropped call does not block a release. */
export const MOST_UNDECIDED = 0.05;
const FEWEST_OF_EACH = FEWEST_GOOD;
/** With no other limit, a checker must not get most items of either kind wrong. */
const HALF = 0.5;
/** On a small library even a fall from 90% to 60% is not significant, so a net loss of this share fails by itself. */
const LARGE_LOSS = 0.25;

/** The test passes if all of these do. Rates are not judged where there is too little to work them out from. */
export function checksOf(results: readonly ItemResult[], limits: Limits, comparison: Comparison | null): Check[] {
  const counts = tally(results);
  const grounds: Check[] = [
    { check: "answers", ...answers(results) },
    { check: "library", ...librarySize(counts) },
  ];
  if (!counts.catch || !counts.false_rejection || grounds.some(({ passed }) => !passed)) return grounds;
  return [
    ...grounds,
    { check: "discriminates", ...discrimination(counts) },
    { check: "catch", ...catchRate(counts.catch, limits) },
    { check: "false_rejections", ...falseRejections(counts.false_rejection, limits) },
    ...(comparison ? [{ check: "baseline", ...pairedLoss(comparison) } as const] : []),
  ];
}

const pass = (why: string): Outcome => ({ passed: true, why });
const fail = (why: string): Outcome => ({ passed: false, why });

function answers(results: readonly ItemResult[]): Outcome {
  const undecided = results.filter(({ result }) => result === "inconclusive");
  if (undecided.length === 0) return pass("it gave a verdict on every item");
  const isTooMany = ["bad", "good"].some((kind) => {
    const ofKind = (items: readonly ItemResult[]) => items.filter(({ truth }) => truth === kind).length;
    return isUnder(ofKind(results) * MOST_UNDECIDED, ofKind(undecided));
  });
  const why = `it gave no verdict on ${undecided.length} of ${counted(results.length, "item")}`;
  return isTooMany
    ? fail(`${why}, and at most ${percent(MOST_UNDECIDED)} of the known-bad or of the known-good may have none`)
    : pass(`${why}, counted against it`);
}

function librarySize({ bad, good }: Tally): Outcome {
  const why = `the library has ${bad} known-bad and ${good} known-good items`;
  return Math.min(bad, good) >= FEWEST_OF_EACH
    ? pass(why)
    : fail(
        `${why}, and it takes ${FEWEST_OF_EACH} of each to tell a real checker from one that guesses or rejects all`,
      );
}

function discrimination({ bad, caught, good, false_rejections }: Tally): Outcome {
  if (false_rejections === good && caught === bad) return fail("it rejects everything");
  if (false_rejections === 0 && caught === 0) return fail("it approves everything");
  // On 40 items of each kind, a coin opens a gap of 10 points one time in five. So the gap's 95% interval (Agresti and
  // Caffo) must also lie above zero.
  const [ofBad, ofGood] = [smoothed({ k: caught, n: bad }, 1), smoothed({ k: false_rejections, n: good }, 1)];
  const isBeyondChance = ofBad.share - ofGood.share > Z * Math.sqrt(ofBad.variance + ofGood.variance);
  return isBeyondChance && discriminates(caught / bad, false_rejections / good)
    ? pass("it tells bad work from good")
    : fail("it is no better than chance, since it does not reject bad work clearly more often than good");
}

function catchRate({ rate, high }: Rate, { claim, min_catch }: Limits): Outcome {
  if (min_catch !== null) {
    const limit = `the ${exactly(min_catch)} that --min-catch asks for`;
    return isUnder(rate, min_catch) ? fail(`it catches less than ${limit}`) : pass(`it catches at least ${limit}`);
  }
  if (claim === null) {
    return isUnder(high, HALF)
      ? fail("it is shown to miss most known-bad items, and no claim or --min-catch allows that")
      : pass("it has no claim to meet, and is not shown to miss most known-bad items");
  }
  const claimed = `the claimed ${exactly(claim)}`;
  if (isUnder(high, claim)) return fail(`its catch rate is shown to be under ${claimed}`);
  // A small library's interval is so wide that it would let a poor checker through.
  if (isUnder(rate, claim - CATCH_MARGIN)) {
    return fail(`its catch rate is more than ${CATCH_MARGIN * 100} points under ${claimed}`);
  }
  return pass(
    isUnder(rate, claim)
      ? `its catch rate is under ${claimed}, but within chance of it`
      : `it meets ${claimed} catch rate`,
  );
}

function falseRejections({ rate }: Rate, { max_false_rejections: most }: Limits): Outcome {
  if (most === null) {
    return isUnder(HALF, rate)
      ? fail("it rejects most known-good items, and no --max-false-rejections allows that")
      : pass("it does not reject most known-good items");
  }
  const limit = `the ${exactly(most)} that --max-false-rejections allows`;
  return isUnder(most, rate) ? fail(`it wrongly rejects more than ${limit}`) : pass(`it stays within ${limit}`);
}

function pairedLoss({ bad, good }: Comparison): Outcome {
  if (Math.min(bad.shared, good.shared) < FEWEST_OF_EACH) {
    const shared = bad.shared + good.shared === 0 ? "no" : `only ${bad.shared} known-bad and ${good.shared} known-good`;
    return fail(
      `the baseline shares ${shared} decided items with this test, and a comparison takes ${FEWEST_OF_EACH} of each`,
    );
  }
  const losses = Object.entries({ bad, good }).flatMap(([kind, { shared, lost, gained, p_value }]) => {
    const isLoss = lost > gained && (p_value < 2 * TAIL || lost - gained >= shared * LARGE_LOSS);
    return isLoss ? `on the ${shared} known-${kind} items (${lost} lost, ${gained} gained)` : [];
  });
  return losses.length > 0
    ? fail(`it is worse than the baseline ${losses.join(" and ")}`)
    : pass("it shows no significant loss against the baseline");
}

/** A limit is shown as it was given, where `percent` would round 82.5% to 83%. */
function exactly(share: number): string {
  return `${Number((share * 100).toPrecision(10))}%`;
}
