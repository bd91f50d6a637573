import { sumOf } from "@/lib/base/collections";
import type { Estimate, Rate } from "./rate";
import { rate, smoothed, Z } from "./rate";

/**
 * Proposals that had the same chance of being labelled, as far as the verdicts on them show: those on which this checker
 * gave one verdict, and on which the same other checkers disagreed.
 */
export interface LabelStratum {
  disagreed: boolean;
  /** How many proposals it holds, and how many of them have a label. */
  size: number;
  labelled: number;
  /** The share of its labels that say bad, and how many equally weighted labels that share is worth. */
  badShare: number;
  effective: number;
}

export interface LabelCatch {
  method: "census" | "stratified" | null;
  catch: Estimate | null;
  error: Rate | null;
  false_rejection: Rate | null;
  why_not: string | null;
}

const MIN_LABELS_PER_VERDICT = 10;
const NOTHING_BAD = "No labelled proposal is bad, so there was nothing to catch.";

/** A stratum whose labels all weigh the same. */
export function plainStratum(disagreed: boolean, size: number, bad: number, good: number): LabelStratum {
  const labelled = bad + good;
  return { disagreed, size, labelled, effective: labelled, badShare: labelled === 0 ? 0 : bad / labelled };
}

/**
 * The checker's catch rate and the maker's error rate, from labels on live proposals.
 *
 * With every proposal labelled these are plain shares. Otherwise the plain share misleads, because proposals that someone
 * rejected are labelled far more often than the rest. The labels are then read as a random sample within each stratum,
 * and each stratum is weighted by its size (Begg-Greenes).
 */
export function labelCatch(all: readonly LabelStratum[]): LabelCatch {
  const strata = all.filter(({ size }) => size > 0);
  const labelled = (disagreed: boolean) => sumOf(strata, (one) => (one.disagreed === disagreed ? one.labelled : 0));
  if (labelled(true) + labelled(false) === 0) return withheld("No decided proposal has a label.");
  if (strata.every((one) => one.labelled >= one.size)) return census(strata);

  const wanted = [...labelsWanted(labelled(true), "disagreement"), ...labelsWanted(labelled(false), "approval")];
  if (wanted.length === 0) return stratified(strata);
  return withheld(
    `An estimate needs ${MIN_LABELS_PER_VERDICT} labels on each kind of verdict. Label ${wanted.join(" and ")}, picked at random.`,
  );
}

function census(strata: LabelStratum[]): LabelCatch {
  const total = (disagreed: boolean, truth: Truth) => Math.round(amountOf(strata, truth, disagreed).point);
  const [caught, missed] = [total(true, "bad"), total(false, "bad")];
  const [rejected, passed] = [total(true, "good"), total(false, "good")];
  return {
    method: "census",
    catch: rate(caught, caught + missed),
    error: rate(caught + missed, caught + missed + rejected + passed),
    false_rejection: rate(rejected, rejected + passed),
    why_not: caught + missed === 0 ? NOTHING_BAD : null,
  };
}

function stratified(strata: LabelStratum[]): LabelCatch {
  const catchRate = disagreedShare(strata, "bad");
  // Until an approval is found bad the point would read 100%, however few were looked at.
  const hasMiss = amountOf(strata, "bad", false).point > 0;
  return {
    method: "stratified",
    catch: catchRate && !hasMiss ? { ...catchRate, rate: null } : catchRate,
    error: errorShare(strata),
    false_rejection: disagreedShare(strata, "good"),
    why_not: catchRate ? null : NOTHING_BAD,
  };
}

type Truth = "bad" | "good";

/** How many proposals with one truth the strata of one verdict hold: as labelled, and smoothed with its variance. */
function amountOf(strata: LabelStratum[], truth: Truth, disagreed: boolean) {
  const amount = { size: 0, point: 0, centre: 0, variance: 0 };
  for (const { size, badShare, effective } of strata.filter((one) => one.disagreed === disagreed)) {
    const seen = truth === "bad" ? badShare : 1 - badShare;
    const { share, variance } = smoothed({ k: seen * effective, n: effective }, 0.5);
    amount.size += size;
    amount.point += size * seen;
    amount.centre += size * share;
    amount.variance += size ** 2 * variance;
  }
  return amount;
}

/** Of the proposals with one truth, the share that the checker disagreed with: Bayes' rule, with a logit interval. */
function disagreedShare(strata: LabelStratum[], truth: Truth): Rate | null {
  const [no, yes] = [amountOf(strata, truth, true), amountOf(strata, truth, false)];
  if (no.point + yes.point === 0) return null;
  const variance = 1 / no.size + 1 / yes.size + no.variance / no.centre ** 2 + yes.variance / yes.centre ** 2;
  return logitInterval(no.point / (no.point + yes.point), no.centre / yes.centre, variance);
}

/** The share of all proposals that are bad, with a logit interval by the delta method. */
function errorShare(strata: LabelStratum[]): Rate {
  const [no, yes] = [amountOf(strata, "bad", true), amountOf(strata, "bad", false)];
  const size = no.size + yes.size;
  const share = (no.centre + yes.centre) / size;
  const between = ((no.centre / no.size - yes.centre / yes.size) ** 2 * no.size * yes.size) / size ** 3;
  const variance = (no.variance + yes.variance) / size ** 2 + between;
  return logitInterval((no.point + yes.point) / size, share / (1 - share), variance / (share * (1 - share)) ** 2);
}

/** The interval is centred on smoothed odds, so it is stretched where needed to hold a point of 0 or 1. */
function logitInterval(point: number, odds: number, logitVariance: number): Rate {
  const spread = Math.exp(Z * Math.sqrt(logitVariance));
  const low = odds / (odds + spread);
  const high = odds / (odds + 1 / spread);
  return { rate: point, low: Math.min(low, point), high: Math.max(high, point) };
}

function labelsWanted(labelled: number, verdict: string): string[] {
  const missing = MIN_LABELS_PER_VERDICT - labelled;
  return missing > 0 ? [`${missing} more ${verdict}${missing === 1 ? "" : "s"}`] : [];
}

function withheld(why_not: string): LabelCatch {
  return { method: null, catch: null, error: null, false_rejection: null, why_not };
}
