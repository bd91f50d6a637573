import { sumOf } from "@/lib/base/collections";
import { count, counted, pairName, percent } from "@/lib/base/format";
import { weekOf } from "@/lib/base/window";
import { worstPairsFirst } from "@/lib/figures/report/concern";
import type { PairReport, Report } from "@/lib/model/report";
import { reviewItems } from "./items";
import { restOf } from "./rest";

/** Plain text, with users' names as they are: each channel escapes it in its own way. */
export interface Digest {
  title: string;
  lines: string[];
}

/** The weekly digest of one ISO week's report. It names every pair under its floor, snoozed or not. */
export function weeklyDigest(report: Report): Digest {
  const items = reviewItems(report);
  const { fine, tooFew, notCheckable } = restOf(report);
  const under = worstPairsFirst(report.pairs, report.window.to)
    .filter(({ pair, concern }) => pair.status === "breach" || pair.p_value !== null || concern === "below")
    .map(({ pair }) => pair);
  const decided = sumOf(report.pairs, ({ verdicts }) => verdicts.decided);
  const headline = items.length > 0 ? `${counted(items.length, "thing needs", "things need")} you` : "nothing raised";

  return {
    title: `Weekly review ${weekOf(report.window.from)}: ${headline}${decided === 0 ? ", and no verdicts arrived" : ""}`,
    lines: [
      ...items.map(({ title }) => `${title}.`),
      ...(under.length > 0 ? [`Under the floor (${count(under.length)}):`, ...under.map(underLine)] : []),
      `In all: ${counted(decided, "verdict")}, ${counted(fine.length, "fine pair")}, ` +
        `${count(tooFew.length)} with too few verdicts to tell, and ${counted(notCheckable.length, "kind of check", "kinds of check")} that could not run.`,
    ],
  };
}

function underLine(pair: PairReport): string {
  const { verdicts, disagreement, floor, status } = pair;
  const seen = disagreement
    ? `${count(verdicts.disagreed)} of ${count(verdicts.decided)} (${percent(disagreement.rate)})`
    : "no verdicts";
  const remark = status === "breach" ? ", in breach" : status === "insufficient" ? ", on few verdicts" : "";
  return `${pairName(pair)}: ${seen}, floor ${percent(floor ?? 0)}${remark}`;
}
