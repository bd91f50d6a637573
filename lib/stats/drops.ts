import { median } from "@/lib/base/collections";
import { type Count, rate } from "./rate";

const MIN_WEEKLY_VOLUME = 50;

/** Whether disagreement has at least halved, on the reading of both intervals that is kindest to the checker. */
export function disagreementDropped(recent: Count, earlier: Count): boolean {
  const now = rate(recent.k, recent.n);
  const before = rate(earlier.k, earlier.n);
  return now !== null && before !== null && now.high < before.low / 2;
}

/** Whether a week holds under a tenth of the usual verdicts. The median keeps one bulk import from setting "usual". */
export function volumeDropped(recent: number, earlierWeeks: number[]): boolean {
  const usual = median(earlierWeeks);
  return usual >= MIN_WEEKLY_VOLUME && recent < usual / 10;
}
