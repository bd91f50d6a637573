import type { Db } from "@/db/connection";
import { sumOf } from "@/lib/base/collections";
import { count, counted, pairName, percent } from "@/lib/base/format";
import { instantsOf, weekOf } from "@/lib/base/window";
import { gapSentence } from "@/lib/figures/wording/sentences";
import { STATES, severityOf } from "@/lib/model/catalogue/states";
import type { PairReport, Report } from "@/lib/model/report";
import { standingTotals } from "@/lib/store/queries/standing";
import { entriesOf } from "./entries";
import { reviewItems } from "./items";
import { restOf } from "./rest";

/** Plain text, with users' names as they are: each channel escapes it in its own way. */
export interface Digest {
  title: string;
  lines: string[];
}

/** The weekly digest of one ISO week's report. It names every pair in a bad state, snoozed or not. */
export function weeklyDigest(db: Db, report: Report): Digest {
  const items = reviewItems(entriesOf(report), report);
  const { sound, untested, tooFew } = restOf(report);
  const raised = report.pairs.filter(({ state }) => severityOf(state));
  const decided = sumOf(report.pairs, ({ verdicts }) => verdicts.decided);
  const headline = items.length > 0 ? `${counted(items.length, "thing needs", "things need")} you` : "nothing raised";
  return {
    title: `Weekly review ${weekOf(report.window.from)}: ${headline}${decided === 0 ? ", and no verdicts arrived" : ""}`,
    lines: [
      ...items.map(({ title }) => `${title}.`),
      ...(raised.length > 0 ? [`Pairs that need you (${count(raised.length)}):`, ...raised.map(pairLine)] : []),
      ...new Set(report.pairs.flatMap(({ recent }) => recent.gaps.map((gap) => gapSentence(gap).trim()))),
      ...standingLines(db, report),
      `In all: ${counted(decided, "verdict")}, ${counted(sound.length, "sound pair")}, ${count(untested.length)} untested, ` +
        `and ${count(tooFew.length)} with too few verdicts to tell.`,
    ],
  };
}

function standingLines(db: Db, { window, timezone }: Report): string[] {
  const uses = standingTotals(db, instantsOf(window, timezone));
  if (uses.length === 0) return [];
  const total = counted(
    sumOf(uses, (use) => use.count),
    "message",
  );
  const each = uses.map((use) => `${use.rule} ${count(use.count)}`).join(", ");
  return [`Standing approvals allowed ${total} that you did not read: ${each}.`];
}

function pairLine(pair: PairReport): string {
  const { verdicts, disagreement, floor } = pair.recent;
  const seen = disagreement
    ? `, rejected ${count(verdicts.disagreed)} of ${count(verdicts.decided)} (${percent(disagreement.rate)})`
    : "";
  return `${pairName(pair)}: ${STATES[pair.state].title.toLowerCase()}${seen}${floor === null ? "" : `, floor ${percent(floor)}`}`;
}
