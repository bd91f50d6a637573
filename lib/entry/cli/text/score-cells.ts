import { count, percent, percentRange } from "@/lib/base/format";
import type { Score, Undecided } from "@/lib/model/comparison";

export const SCORE_HEADINGS = [
  "CAUGHT",
  "CATCH RATE",
  "GOOD REJECTED",
  "FALSE REJECTIONS",
  "BALANCED ACCURACY",
  "KAPPA",
];

export function scoreCells(score: Score): string[] {
  const { bad, caught, good, false_rejections, balanced_accuracy, balanced_interval, kappa } = score;
  return [
    `${count(caught)}/${count(bad)}`,
    rateCell(score.catch),
    `${count(false_rejections)}/${count(good)}`,
    rateCell(score.false_rejection),
    rateCell(balanced_interval && { rate: balanced_accuracy, ...balanced_interval }),
    kappa?.toFixed(2) ?? "-",
  ];
}

/** A column for the items that got no verdict, which is left out where no row has any. */
export function undecidedColumn(rows: readonly Undecided[]) {
  const isShown = rows.some(({ undecided_bad, undecided_good }) => undecided_bad + undecided_good > 0);
  return {
    heading: isShown ? ["NO VERDICT"] : [],
    cell: (row: Undecided) => (isShown ? [`${count(row.undecided_bad)} bad, ${count(row.undecided_good)} good`] : []),
  };
}

export function rateCell(estimate: Score["catch"]): string {
  if (!estimate) return "-";
  const interval = percentRange(estimate);
  return estimate.rate === null ? interval : `${percent(estimate.rate)} (${interval})`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}
