import { type Db, inSnapshot } from "@/db/connection";
import { compareText } from "@/lib/base/collections";
import { addDays, earliest } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import { type Audit, foldedChecks, LISTED_EVENTS } from "@/lib/figures/audit";
import { auditCanaries } from "@/lib/figures/canaries/audit";
import { canariesByPair } from "@/lib/figures/canaries/figures";
import { auditOverruled } from "@/lib/figures/canaries/overruled";
import { auditUndecided } from "@/lib/figures/canaries/undecided";
import { easyCanaryFindings } from "@/lib/figures/findings/easy-canaries";
import { auditFloors } from "@/lib/figures/findings/floor-lowered";
import { auditRepeats } from "@/lib/figures/findings/repeats";
import { auditRewrites } from "@/lib/figures/findings/rewritten-logs";
import { trendFindings, trendSpans } from "@/lib/figures/findings/trends";
import { auditGates } from "@/lib/figures/gate/audit";
import { observeIndependence } from "@/lib/figures/independence/observe";
import type { ReportContext } from "@/lib/figures/pairs/context";
import { resolveWindow, retractedCount } from "@/lib/figures/pairs/extent";
import { historiesThrough, type PairHistory, pairHistories } from "@/lib/figures/pairs/history";
import { markCounter } from "@/lib/figures/pairs/mark-counts";
import { panelReports } from "@/lib/figures/panels/joint";
import { SEVERITIES } from "@/lib/model/catalogue/problem";
import type { Config } from "@/lib/model/config/schema";
import type { Finding, PairReport, Report } from "@/lib/model/report";
import { checkerReports } from "./checkers";
import { labelFigures, pairReport } from "./pair";

const SAMPLE_DAYS = 90;

/** The sources of findings that need nothing but the context. */
const AUDITS: ((context: ReportContext) => Audit)[] = [
  auditCanaries,
  auditOverruled,
  auditFloors,
  auditRepeats,
  auditRewrites,
];

/**
 * The report for a window: a function of the ledger, the config and the time, and of nothing else. `read` saves reading
 * the daily counts again, where the caller has them up to the window's end or later.
 */
export function buildReport(db: Db, config: Config, asked: Partial<Window>, now: number, read?: PairHistory[]): Report {
  const report = buildWholeReport(db, config, asked, now, { read });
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
  now: number,
  { listInFull, read }: { listInFull?: string; read?: PairHistory[] } = {},
): Report {
  return inSnapshot(db, () => {
    const context = { ...reportContext(db, config, asked, now, read), listInFull };
    const { window, sampleWindow, histories } = context;
    const canariesOf = canariesByPair(context);
    const sampledMarks = markCounter(db, sampleWindow, ["caught", "missed", "false_rejection", "passed"]);
    const known = histories
      .map((history) => ({ history, canaries: canariesOf(history) }))
      .filter(({ history, canaries }) => history.configured || history.days.length > 0 || canaries.any);
    const observed = observeIndependence({ ...context, histories: known.map(({ history }) => history) });

    const spans = trendSpans(window);
    const pairs: PairReport[] = [];
    const trends: Audit = { findings: [], checks: [] };
    for (const { history, canaries } of known) {
      const labels = labelFigures(history, sampledMarks, context);
      const pair = pairReport(history, { canaries, labels, independence: observed.independenceOf(history) }, context);
      pairs.push(pair);
      trends.findings.push(...trendFindings(history, pair, spans), ...easyCanaryFindings(pair, sampleWindow));
    }

    const gateAudit = auditGates(context);
    const audits = [
      trends,
      observed,
      gateAudit,
      auditUndecided(pairs, sampleWindow),
      ...AUDITS.map((audit) => audit(context)),
    ];
    return {
      window,
      sample_window: sampleWindow,
      timezone: config.timezone,
      retracted: retractedCount(db, window, config.timezone),
      pairs: pairs.sort((a, b) => concern(a) - concern(b)),
      checkers: checkerReports(context),
      panels: panelReports(context),
      gates: gateAudit.gates,
      checks: audits.flatMap((audit) => audit.checks),
      findings: audits.flatMap((audit) => audit.findings).sort(worstFirst),
    };
  });
}

export function reportContext(
  db: Db,
  config: Config,
  asked: Partial<Window>,
  now: number,
  read?: PairHistory[],
): ReportContext {
  const window = resolveWindow(db, asked, config.timezone, now);
  const sampleWindow = { from: earliest(window.from, addDays(window.to, 1 - SAMPLE_DAYS)), to: window.to };
  const histories = read ? historiesThrough(read, window.to) : pairHistories(db, config, window.to);
  return { db, config, window, sampleWindow, now, histories };
}

/** Lower is worse. A checker that clears its floor and misses its canaries belongs near the top. */
function concern({ status, diagnosis, catch_alarm }: PairReport): number {
  const worstFirst = [
    status === "breach",
    diagnosis === "rubber_stamp",
    catch_alarm.open || diagnosis === "indiscriminate" || diagnosis === "overclaimed",
    status === "below",
    status === "silent",
    status === "insufficient",
    status === "unclaimed",
    true,
  ];
  return worstFirst.indexOf(true);
}

function worstFirst(a: Finding, b: Finding): number {
  const bySeverity = SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
  return bySeverity || compareText(a.kind, b.kind) || compareText(a.subject, b.subject);
}
