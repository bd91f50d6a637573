import { count, counted, dayName, percent, percentRange } from "@/lib/base/format";
import { lastDays } from "@/lib/base/window";
import { claimState } from "@/lib/figures/canaries/claim";
import { type EvidenceFilter, evidenceHref } from "@/lib/model/evidence-filter";
import type { FloorReport, PairReport, Report } from "@/lib/model/report";
import { lookalikeSentence } from "./lookalike";

/** Text in which each count carries the address of its events. */
export type Prose = (string | { text: string; href: string })[];

export function textOf(prose: Prose): string {
  return prose.map((part) => (typeof part === "string" ? part : part.text)).join("");
}

/** What a pair's figures say, in plain sentences. "It" is the checker. */
export function pairProse(
  pair: PairReport,
  { window, sample_window, pairs }: Pick<Report, "window" | "sample_window" | "pairs">,
): Prose {
  const names = { maker: pair.maker, checker: pair.checker };
  const lookalike = lookalikeSentence(pair, pairs);
  return [
    ...floorProse(pair, { ...names, ...window }),
    ...catchProse(pair, { ...names, ...sample_window }),
    catchAlarmSentence(pair),
    ...doubtProse(pair, { ...names, ...sample_window }),
    lookalike ? ` ${lookalike}` : "",
  ];
}

export function floorProse(held: FloorReport, scope: EvidenceFilter & { to: string }): Prose {
  const { verdicts, disagreement, floor, last_90_days: recent, verdicts_needed: needed } = held;
  const prose: Prose = disagreement
    ? [
        "It disagreed on ",
        ...fraction(verdicts, scope),
        ` ${verdicts.decided === 1 ? "proposal" : "proposals"} (${percent(disagreement.rate)})`,
        floor === null ? "." : `, against a floor of ${percent(floor)}.`,
      ]
    : [silence(held, scope.to)];
  if (verdicts.undecided > verdicts.decided) {
    const undecided = link(verdicts.undecided, { ...scope, counted: "undecided" });
    prose.push(" It gave no decision ", undecided, verdicts.undecided === 1 ? " time." : " times.");
  }
  prose.push(alarmSentence(held));
  if (held.status === "below" && held.p_value !== null)
    prose.push(` At the floor, the chance of so few is ${chance(held.p_value)}.`);
  if (needed) prose.push(` It takes ${counted(needed, "more verdict")} to tell.`);
  if (recent?.disagreement && recent.verdicts.decided > verdicts.decided) {
    const counts = fraction(recent.verdicts, { ...scope, ...lastDays(90, scope.to) });
    prose.push(" Over 90 days it was ", ...counts, ` (${percent(recent.disagreement.rate)}).`);
  }
  return prose;
}

/** A p-value, which is never quite 0 even where it underflows. */
export function chance(pValue: number): string {
  return percent(Math.max(pValue, Number.EPSILON));
}

function silence({ verdicts, last_active }: FloorReport, lastDay: string): string {
  if (verdicts.undecided > 0) return "It decided nothing.";
  return last_active
    ? `It has given no verdict since ${dayName(last_active)}.`
    : `It had given no verdict by ${dayName(lastDay)}.`;
}

function alarmSentence({ alarm, disagreement, p_value }: FloorReport): string {
  if (!alarm.open || !alarm.since) return "";
  if (!disagreement || p_value !== null) return ` The alarm has been open since ${dayName(alarm.since)}.`;
  return ` But it fell under the floor, which opened the alarm on ${dayName(alarm.since)}, and has not made that up since.`;
}

function catchProse({ canaries, labels, claims, catch_alarm }: PairReport, scope: EvidenceFilter): Prose {
  if (canaries.bad === 0 && !labels.catch) return [];
  const prose: Prose = [
    catch_alarm.open && scope.from ? ` Since ${dayName(scope.from)} it has caught ` : " It caught ",
  ];
  if (canaries.bad > 0) {
    const [caught, bad] = [
      link(canaries.caught, { ...scope, canary: "caught" }),
      link(canaries.bad, { ...scope, canary: "bad" }),
    ];
    prose.push(
      caught,
      " of ",
      bad,
      ` known-bad ${canaries.bad === 1 ? "canary" : "canaries"}`,
      labels.catch ? " and " : "",
    );
  }
  if (labels.catch) {
    // Not caught over bad: rejections are labelled more often than approvals, and the estimate corrects for that.
    const { rate } = labels.catch;
    prose.push(`${rate === null ? percentRange(labels.catch) : percent(rate)} of faults, going by labels`);
  }
  return [...prose, claims ? `; you claim ${percent(claims.catch_rate)}.` : "."];
}

/** The catch rate is an average over 90 days or more, and can look fair long after the misses began. */
function catchAlarmSentence({ catch_alarm: { open, since }, canaries, claims }: PairReport): string {
  if (!open || !since) return "";
  const looksFair = canaries.catch && claims && canaries.catch.high >= claims.catch_rate;
  return looksFair
    ? ` That average hides a run of misses, which opened the catch alarm on ${dayName(since)}.`
    : ` A run of missed canaries opened the catch alarm on ${dayName(since)}.`;
}

/** Why a catch rate that looks good enough proves less than it seems to. */
function doubtProse(pair: PairReport, scope: EvidenceFilter): Prose {
  const { undecided_bad, good, false_rejections } = pair.canaries;
  const { state } = claimState(pair);
  if (state === "needs_answers") {
    return [" But it gave no verdict on ", link(undecided_bad, { ...scope, canary: "undecided_bad" }), " more."];
  }
  if (state !== "needs_decoys") return [];
  if (good === 0) return [" No decoy has been tried, so it may simply reject every canary."];
  const rejected = link(false_rejections, { ...scope, canary: "false_rejection" });
  return [" But it also rejected ", rejected, " of ", link(good, { ...scope, canary: "good" }), " known-good decoys."];
}

function fraction({ disagreed, decided }: FloorReport["verdicts"], scope: EvidenceFilter): Prose {
  return [link(disagreed, { ...scope, counted: "disagreed" }), " of ", link(decided, { ...scope, counted: "decided" })];
}

function link(total: number, filter: EvidenceFilter): Prose[number] {
  return total === 0 ? "0" : { text: count(total), href: evidenceHref(filter) };
}
