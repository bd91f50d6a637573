import { type Count, type Estimate, type Rate, rate, smoothed, Z } from "./rate";

export interface LabelCounts {
  decided: number;
  disagreed: number;
  /** Disagreed, and labelled bad. */
  caught: number;
  /** Approved, and labelled bad. */
  missed: number;
  /** Disagreed, and labelled good. */
  falseRejections: number;
  /** Approved, and labelled good. */
  passed: number;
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

/**
 * The checker's catch rate and the maker's error rate, from labels on live proposals.
 *
 * With every proposal labelled these are plain shares. Otherwise the plain share flatters the checker, because people
 * look into rejections far more often than approvals. The labels are then read as a random sample within each verdict,
 * and each sample is weighted by how common its verdict is (Begg-Greenes).
 */
export function labelCatch(counts: LabelCounts): LabelCatch {
  const { decided, caught, missed, falseRejections, passed } = counts;
  const labelled = caught + missed + falseRejections + passed;
  if (labelled === 0) return withheld("No decided proposal has a label.");
  if (labelled === decided) return census(counts);
  const wanted = [
    ...labelsWanted(caught + falseRejections, "disagreement"),
    ...labelsWanted(missed + passed, "approval"),
  ];
  if (wanted.length === 0) return stratified(counts);
  return withheld(
    `An estimate needs ${MIN_LABELS_PER_VERDICT} labels on each kind of verdict. Label ${wanted.join(" and ")}, picked at random.`,
  );
}

function census({ decided, caught, missed, falseRejections, passed }: LabelCounts): LabelCatch {
  const bad = caught + missed;
  return {
    method: "census",
    catch: rate(caught, bad),
    error: rate(bad, decided),
    false_rejection: rate(falseRejections, falseRejections + passed),
    why_not: bad === 0 ? NOTHING_BAD : null,
  };
}

function stratified({ decided, disagreed, caught, missed, falseRejections, passed }: LabelCounts): LabelCatch {
  const live = { k: disagreed, n: decided };
  const [disagreements, approvals] = [caught + falseRejections, missed + passed];
  const badDisagreements = { k: caught, n: disagreements };
  const badApprovals = { k: missed, n: approvals };
  const catchRate = disagreedShare(live, badDisagreements, badApprovals);
  return {
    method: "stratified",
    // Until an approval is found bad the point would read 100%, however few were looked at.
    catch: catchRate && missed === 0 ? { ...catchRate, rate: null } : catchRate,
    error: overallShare(live, badDisagreements, badApprovals),
    false_rejection: disagreedShare(live, { k: falseRejections, n: disagreements }, { k: passed, n: approvals }),
    why_not: catchRate ? null : NOTHING_BAD,
  };
}

/** Of the proposals with one label, the share that the checker disagreed with: Bayes' rule, with a logit interval. */
function disagreedShare(live: Count, disagreements: Count, approvals: Count): Rate | null {
  if (disagreements.k + approvals.k === 0) return null;
  const d = live.k / live.n;
  const disagreed = (d * disagreements.k) / disagreements.n;
  const approved = ((1 - d) * approvals.k) / approvals.n;
  const [p1, p0] = [smoothed(disagreements, 0.5), smoothed(approvals, 0.5)];
  const odds = (d * p1.share) / ((1 - d) * p0.share);
  const variance = 1 / (live.n * d * (1 - d)) + p1.variance / p1.share ** 2 + p0.variance / p0.share ** 2;
  const point = disagreed / (disagreed + approved);
  return logitInterval(point, odds, variance);
}

/** The share of all proposals that have one label, with a logit interval by the delta method. */
function overallShare(live: Count, disagreements: Count, approvals: Count): Rate {
  const d = live.k / live.n;
  const point = (d * disagreements.k) / disagreements.n + ((1 - d) * approvals.k) / approvals.n;
  const [p1, p0] = [smoothed(disagreements, 0.5), smoothed(approvals, 0.5)];
  const share = d * p1.share + (1 - d) * p0.share;
  const variance =
    d ** 2 * p1.variance + (1 - d) ** 2 * p0.variance + ((p1.share - p0.share) ** 2 * d * (1 - d)) / live.n;
  return logitInterval(point, share / (1 - share), variance / (share * (1 - share)) ** 2);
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
