import { isDeepStrictEqual } from "node:util";
import type { Db } from "@/db/connection";
import { inSnapshot } from "@/db/connection";
import { Clock } from "@/lib/base/clock";
import { compareText } from "@/lib/base/collections";
import { addDays, dayOf, earliest, latest } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import { instantsOf, lastDays } from "@/lib/base/window";
import type { Audit } from "@/lib/figures/audit";
import { foldedChecks, LISTED_EVENTS, together } from "@/lib/figures/audit";
import { auditCanaries } from "@/lib/figures/canaries/audit";
import { canariesByPair } from "@/lib/figures/canaries/figures";
import { auditOverruled } from "@/lib/figures/canaries/overruled";
import { auditUndecided } from "@/lib/figures/canaries/undecided";
import { auditBlindSpots } from "@/lib/figures/findings/blind-spots";
import { easyCanaryFindings } from "@/lib/figures/findings/easy-canaries";
import { auditModels } from "@/lib/figures/findings/failing-models";
import { auditFloors } from "@/lib/figures/findings/floor-lowered";
import { auditWriters, holdFinder } from "@/lib/figures/findings/new-writers";
import { auditRepeats, repeatFinder } from "@/lib/figures/findings/repeats";
import { auditRewrites } from "@/lib/figures/findings/rewritten-logs";
import { trendFindings, trendSpans } from "@/lib/figures/findings/trends";
import { auditGuards } from "@/lib/figures/findings/unknown-gates";
import { auditGates } from "@/lib/figures/gate/audit";
import { observeIndependence } from "@/lib/figures/independence/observe";
import { labelReader } from "@/lib/figures/labels/figures";
import { changeFinder } from "@/lib/figures/pairs/changes";
import type { ReportContext } from "@/lib/figures/pairs/context";
import { resolveWindow, retractedCount } from "@/lib/figures/pairs/extent";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { historiesThrough, pairHistories } from "@/lib/figures/pairs/history";
import { panelReports } from "@/lib/figures/panels/report";
import { SEVERITIES } from "@/lib/model/catalogue/problem";
import type { Config } from "@/lib/model/config/schema";
import { rateAcceptedEvent } from "@/lib/model/events/verdicts";
import type { Finding, Report, SourceGap } from "@/lib/model/report";
import { readEvents } from "@/lib/store/queries/events";
import { refuseWhileRetracting } from "@/lib/store/queries/retracting";
import { sourceGaps, streamsFedBy } from "@/lib/store/queries/source-gaps";
import { checkerReports } from "./checkers";
import { pairReport, withSeats } from "./pair";
import { claimTimes } from "./since-claim";
import { CAP_DAYS, SAMPLE_DAYS, worstPairFirst } from "./state";

/** The sources of findings that need nothing but the context. */
const AUDITS: ((context: ReportContext) => Audit)[] = [
  auditCanaries,
  auditOverruled,
  auditFloors,
  auditGuards,
  auditRepeats,
  auditRewrites,
  auditWriters,
];

export interface ReportOptions {
  /** The daily counts, where the caller has read them already, up to the window's end or later. */
  read?: PairHistory[];
  /** For a bundle's verifier, which has the ledger but not the store's record of imports. */
  gaps?: SourceGap[];
  listInFull?: string;
}

/** The report for a window: a function of the ledger, the config, the time and the gaps in its sources. */
export function buildReport(
  db: Db,
  config: Config,
  asked: Partial<Window>,
  time: number | Clock,
  options: ReportOptions = {},
): Report {
  const report = buildWholeReport(db, config, asked, time, options);
  const findings = report.findings.map((finding) => ({ ...finding, events: finding.events.slice(0, LISTED_EVENTS) }));
  return { ...report, checks: foldedChecks(report), findings };
}

/**
 * The same, with no check folded and no list of events cut short. An independence finding can cover every verdict in the
 * window, so its events are listed in full only where `listInFull` names its kind.
 */
export function buildWholeReport(
  db: Db,
  config: Config,
  asked: Partial<Window>,
  time: number | Clock,
  { listInFull, read, gaps }: ReportOptions = {},
): Report {
  return inSnapshot(db, () => {
    refuseWhileRetracting(db);
    const context = { ...reportContext(db, config, asked, time, read), listInFull };
    const { window, sampleWindow } = context;
    const { pairs, own, labelsOf, ofPairs, observed } = reportPairs(context, gaps);
    const gateAudit = auditGates(context);
    const audits = [
      together(ofPairs),
      observed,
      gateAudit,
      auditUndecided(own),
      auditBlindSpots(context, pairs, labelsOf),
      ...AUDITS.map((audit) => audit(context)),
    ];
    return {
      window,
      sample_window: sampleWindow,
      timezone: config.timezone,
      retracted: retractedCount(db, window, config.timezone),
      pairs,
      checkers: checkerReports(context, pairs),
      panels: panelReports(context, pairs, labelsOf),
      gates: gateAudit.gates,
      checks: audits.flatMap((audit) => audit.checks),
      findings: audits.flatMap((audit) => audit.findings).sort(worstFindingFirst),
    };
  });
}

/** Each pair's report, worst first, with what was found on the way. */
export function reportPairs(context: ReportContext, gaps?: SourceGap[]) {
  const { db, config, window, lastDay } = context;
  const canariesOf = canariesByPair(context);
  const known = context.histories
    .map((history) => ({ history, canaries: canariesOf(history) }))
    .filter(({ history, canaries }) => history.configured || history.days.length > 0 || canaries.reveals.length > 0);
  const histories = known.map(({ history }) => history);

  const observed = observeIndependence({ ...context, histories });
  const capWindow = lastDays(CAP_DAYS, lastDay);
  const lately = isDeepStrictEqual(window, capWindow)
    ? observed
    : observeIndependence({ ...context, histories, window: capWindow });
  const labelsOf = labelReader(context);
  const gapsOf = gapFinder(db, gaps ?? sourceGaps(db));
  const claimedAt = claimTimes(context);
  const holdsOn = holdFinder(db);
  const repeatsIn = repeatFinder(db, lastDays(7, lastDay));

  const spans = trendSpans(window, lastDay);
  const ofPairs: Audit[] = [];
  const own = known.map(({ history, canaries }) => {
    const doubts = {
      caps: lately.capsAtZero(history),
      gaps: [...gapsOf(history), ...holdsOn(history)],
      repeats: repeatsIn(history) > 0,
    };
    const pair = pairReport(
      history,
      { canaries, labelsOf, claimedAt, independence: observed.independenceOf(history), ...doubts },
      context,
    );
    const findings = [...trendFindings(history, pair, spans), ...easyCanaryFindings(pair)];
    ofPairs.push({ findings, checks: [] }, auditModels(history, pair));
    return pair;
  });
  const pairs = withSeats(own, config).sort(worstPairFirst);

  return { pairs, own, labelsOf, ofPairs, observed };
}

export function reportContext(
  db: Db,
  config: Config,
  asked: Partial<Window>,
  time: number | Clock,
  read?: PairHistory[],
): ReportContext {
  const zone = config.timezone;
  const clock = Clock.at(time);
  const window = resolveWindow(db, asked, zone, clock);
  const sampleWindow = { from: earliest(window.from, addDays(window.to, 1 - SAMPLE_DAYS)), to: window.to };
  const histories = read ? historiesThrough(read, window.to) : pairHistories(db, config, window.to);
  const lastDay = earliest(window.to, latest(clock.today(zone), ...histories.map(({ days }) => days.at(-1)?.day)));
  const accepted = readEvents(db, rateAcceptedEvent, { end: instantsOf(window, zone).end });
  const acceptedOn: ReportContext["acceptedOn"] = ({ maker, checker }) =>
    accepted.flatMap(({ at, data: { about } }) =>
      about.checker === checker && (!maker || !about.maker || about.maker === maker) ? dayOf(at, zone) : [],
    );
  return {
    db,
    config,
    window,
    sampleWindow,
    lastDay,
    clock,
    histories,
    changesOf: changeFinder(db, config, window.to),
    acceptedOn,
  };
}

function gapFinder(db: Db, gaps: SourceGap[]): (pair: PairHistory) => SourceGap[] {
  const fed = gaps.map((gap) => ({ gap, streams: streamsFedBy(db, gap.source) }));
  return (pair) =>
    fed.flatMap(({ gap, streams }) =>
      (pair.panel?.streams ?? pair.streams).some(({ id }) => streams.has(id)) ? gap : [],
    );
}

function worstFindingFirst(a: Finding, b: Finding): number {
  const bySeverity = SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
  return bySeverity || compareText(a.kind, b.kind) || compareText(a.subject, b.subject);
}
