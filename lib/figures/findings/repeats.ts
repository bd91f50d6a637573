import type { Db } from "@/db/connection";
import { addDays } from "@/lib/base/days";
import { count, pairName, spanName } from "@/lib/base/format";
import { lastDays, type Window } from "@/lib/base/window";
import type { Audit } from "@/lib/figures/audit";
import { newFinding } from "@/lib/figures/audit";
import type { ReportContext } from "@/lib/figures/pairs/context";
import { countsIn } from "@/lib/figures/pairs/days";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { markCounter } from "@/lib/figures/pairs/mark-counts";
import type { Finding } from "@/lib/model/report";

const KIND = "verdicts_repeated";
const FEWEST_REPEATS = 20;
/** How many further verdicts the fixing of one rejected proposal may take. */
const ROUNDS = 5;

/**
 * Only a proposal's first verdict counts, so a log that reuses ids can hide most of what a checker does. The last week
 * is also judged on its own, since a long window's sound past would outweigh it.
 */
export function auditRepeats({ db, window, histories }: ReportContext): Audit {
  const lastWeek = lastDays(7, window.to);
  const spans = (lastWeek.from > window.from ? [window, lastWeek] : [window]).map((span) => ({
    span,
    marks: markCounter(db, span, ["repeated"]),
  }));
  const audit: Audit = { findings: [], checks: [] };
  for (const history of histories) {
    if (history.panel) continue;
    const tallies = spans.map(({ span, marks }) => ({ span, repeated: marks(history.streams, "repeated") }));
    const checked = countsIn(history.days, window).decided + (tallies[0]?.repeated ?? 0);
    if (checked === 0) continue;
    const failed = tallies.find(({ span, repeated }) => isTooMany(repeated, history, span));
    audit.checks.push({ kind: KIND, subject: pairName(history), result: failed ? "failed" : "passed", checked });
    if (failed) audit.findings.push(finding(failed.repeated, history, failed.span));
  }
  return audit;
}

/** Gives how many of a pair's verdicts in some days are repeats, or 0 where fixing rejected work explains them. */
export function repeatFinder(db: Db, span: Window): (pair: PairHistory) => number {
  const marks = markCounter(db, span, ["repeated"]);
  return (pair) => {
    const repeated = marks(pair.streams, "repeated");
    return isTooMany(repeated, pair, span) ? repeated : 0;
  };
}

function isTooMany(repeated: number, { days }: PairHistory, span: Window): boolean {
  if (repeated < FEWEST_REPEATS) return false;
  const { decided, disagreed } = countsIn(days, span);
  const carriedOver = countsIn(days, lastDays(7, addDays(span.from, -1))).disagreed;
  return repeated > decided && repeated > ROUNDS * disagreed + carriedOver;
}

function finding(repeated: number, history: PairHistory, span: Window): Finding {
  const { maker, checker, days } = history;
  const total = repeated + countsIn(days, span).decided;
  return newFinding({
    kind: KIND,
    subject: pairName(history),
    maker,
    checker,

    count: repeated,
    events: [],
    evidence: { maker, checker, counted: "repeated", ...span },
    summary: `${count(repeated)} of ${checker}'s ${count(total)} verdicts on ${maker}'s work (${spanName(span)}) count in no figure, because it had already decided a proposal with the same id.`,
  });
}
