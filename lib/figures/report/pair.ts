import { canaryEvidence } from "@/lib/figures/canaries/claim";
import type { PairCanaries } from "@/lib/figures/canaries/figures";

import type { ReportContext } from "@/lib/figures/pairs/context";
import { countsIn } from "@/lib/figures/pairs/days";
import { floorReport, floorsOf, withMissingVotes } from "@/lib/figures/pairs/floor";
import type { PairHistory } from "@/lib/figures/pairs/history";
import type { MarkCounter } from "@/lib/figures/pairs/mark-counts";
import { panelCount } from "@/lib/figures/pairs/panel-counts";
import { claimOn } from "@/lib/model/config/pairs";
import { MARKS } from "@/lib/model/events/marks";
import type { Independence, LabelFigures, PairReport } from "@/lib/model/report";
import { correctedError, expectedEscapes } from "@/lib/stats/corrected-error";
import { diagnose } from "@/lib/stats/diagnosis";
import { labelCatch } from "@/lib/stats/label-catch";
import { impliedCeiling } from "@/lib/stats/status";

export interface PairEvidence {
  canaries: PairCanaries;
  labels: LabelFigures;
  independence: Independence;
}

export function pairReport(history: PairHistory, evidence: PairEvidence, context: ReportContext): PairReport {
  const { maker, checker, configured, settings, days } = history;
  const { labels, independence } = evidence;
  const { figures: canaries, alarm: catchAlarm } = evidence.canaries;
  const counted = floorReport(days, floorsOf(settings.claims), context);
  const held = history.panel ? withMissingVotes(counted) : counted;
  const claim = claimOn(settings.claims, context.window.to);
  const corrected = correctedError({
    live: { k: held.verdicts.disagreed, n: held.verdicts.decided },
    bad: { k: canaries.caught, n: canaries.bad },
    good: { k: canaries.false_rejections, n: canaries.good },
  });
  const diagnosis = diagnose({
    claims: claim ? { errorRate: claim.error_rate, catchRate: claim.catch_rate } : null,
    floor: held.floor,
    disagreement: held.disagreement,
    alarmOpen: held.alarm.open,
    catchAlarmOpen: catchAlarm.open,
    evidence: [canaryEvidence(canaries), { ...labels, falseRejection: labels.false_rejection?.rate ?? null }],
  });
  return {
    maker,
    checker,
    configured,
    claims: claim ? { error_rate: claim.error_rate, catch_rate: claim.catch_rate } : null,
    diagnosis,
    ...held,
    implied_ceiling: claim && held.disagreement ? impliedCeiling(held.disagreement, claim.error_rate) : null,
    catch_alarm: catchAlarm,
    canaries,
    labels,
    corrected_error: corrected.estimate,
    corrected_error_why_not: corrected.why_not,
    expected_escapes:
      corrected.estimate && canaries.catch
        ? expectedEscapes(held.verdicts.decided, corrected.estimate.rate, canaries.catch.rate)
        : null,
    independence,
  };
}

export function labelFigures(history: PairHistory, marks: MarkCounter, context: ReportContext): LabelFigures {
  const { streams, panel, days } = history;
  const marked = (mark: "caught" | "missed" | "false_rejection" | "passed") =>
    panel ? panelCount(context.db, panel, MARKS[mark], context.sampleWindow) : marks(streams, mark);
  const caught = marked("caught");
  const missed = marked("missed");
  const falseRejections = marked("false_rejection");
  const passed = marked("passed");
  return {
    bad: caught + missed,
    caught,
    good: falseRejections + passed,
    false_rejections: falseRejections,
    ...labelCatch({ ...countsIn(days, context.sampleWindow), caught, missed, falseRejections, passed }),
  };
}
