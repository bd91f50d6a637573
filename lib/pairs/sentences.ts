import { count, counted, dayName, percent, percentRange } from "@/lib/format";
import type { FloorReport, PairReport } from "@/lib/report/types";

/** What a pair's figures say, in plain sentences. "It" is the checker. */
export function pairSummary(pair: PairReport): string {
  return [floorSummary(pair), catchSummary(pair)].filter(Boolean).join(" ");
}

export function floorSummary(held: FloorReport): string {
  const { verdicts, alarm, last_90_days: recent, verdicts_needed: needed } = held;
  const sentences = [disagreementSentence(held)];
  if (verdicts.undecided > verdicts.decided) {
    sentences.push(`It failed or abstained ${counted(verdicts.undecided, "time")}.`);
  }
  if (alarm.open && alarm.since) sentences.push(`The alarm has been open since ${dayName(alarm.since)}.`);
  if (needed) sentences.push(`It takes ${counted(needed, "more verdict")} to tell.`);
  if (recent?.disagreement && recent.verdicts.decided > verdicts.decided) {
    const { disagreed, decided } = recent.verdicts;
    sentences.push(
      `Over 90 days it was ${count(disagreed)} of ${count(decided)} (${percent(recent.disagreement.rate)}).`,
    );
  }
  return sentences.join(" ");
}

function disagreementSentence({ verdicts, disagreement, floor, last_active }: FloorReport): string {
  if (!disagreement) {
    if (verdicts.undecided > 0) return "It decided nothing.";
    return last_active ? `It has given no verdict since ${dayName(last_active)}.` : "It has never given a verdict.";
  }
  const seen = `${count(verdicts.disagreed)} of ${counted(verdicts.decided, "proposal")} (${percent(disagreement.rate)})`;
  return `It disagreed on ${seen}${floor === null ? "" : `, against a floor of ${percent(floor)}`}.`;
}

function catchSummary({ canaries, labels, claims }: PairReport): string {
  const measures = [];
  if (canaries.bad > 0) {
    measures.push(`${count(canaries.caught)} of ${counted(canaries.bad, "known-bad canary", "known-bad canaries")}`);
  }
  if (labels.catch) {
    // Not caught over bad: rejections are labelled more often than approvals, and the estimate corrects for that.
    const { rate } = labels.catch;
    measures.push(`${rate === null ? percentRange(labels.catch) : percent(rate)} of faults, going by labels`);
  }
  if (measures.length === 0) return "";
  return `It caught ${measures.join(" and ")}${claims ? `; you claim ${percent(claims.catch_rate)}` : ""}.`;
}
