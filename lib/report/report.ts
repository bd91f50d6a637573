import { type Db, inSnapshot } from "@/db/connection";
import { auditGates } from "@/lib/audit/audit";
import { auditCanaries } from "@/lib/canary/audit";
import { canariesByPair } from "@/lib/canary/figures";
import { auditOverruled } from "@/lib/canary/overruled";
import { auditUndecided } from "@/lib/canary/undecided";
import { compareText } from "@/lib/collections";
import type { Config } from "@/lib/config/schema";
import { observeIndependence } from "@/lib/independence/observe";
import { rewrittenLogs } from "@/lib/ingest/follow/rewrite";
import { panelReports } from "@/lib/panels/joint";
import { easyCanaryFindings } from "@/lib/spot-checks/easy-canaries";
import { addDays, earliest } from "@/lib/time/days";
import type { Window } from "@/lib/time/window";
import { checkerReports } from "./checkers";
import { type Audit, LISTED_EVENTS, type ReportContext } from "./context";
import { resolveWindow } from "./extent";
import { auditFloors } from "./floor-lowered";
import { foldedChecks } from "./fold-checks";
import { historiesThrough, type PairHistory, pairHistories } from "./history";
import { markCounter } from "./mark-counts";
import { labelFigures, pairReport } from "./pair";
import { auditRepeats } from "./repeats";
import { retractedCount } from "./retracted";
import { trendFindings, trendSpans } from "./trend-findings";
import { type Finding, type PairReport, type Report, SEVERITIES } from "./types";

const SAMPLE_DAYS = 90;

/**
 * The report for a window: a function of the ledger, the config and the time, and of nothing else. `read` saves reading
 * the daily counts again, where the caller has them up to the window's end or later.
 */
export function buildReport(db: Db, config: Config, asked: Partial<Window>, now: number, read?: PairHistory[]): Report {
  const report = buildWholeReport(db, config, asked, now, { read });
  const findings = report.findings.map((finding) => ({ ...finding, events: finding.events.slice(0, LISTED_EVENTS) }));
  return { ...report, checks: foldedChecks(report), findings };
}

/** The same, with every check of every pair and every event of every finding. A cap can cover a whole window's verdicts, so ask for one by kind. */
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
      auditCanaries(context),
      auditUndecided(pairs, sampleWindow),
      auditOverruled(context),
      auditFloors(context),
      auditRepeats(context),
      rewrittenLogs(context),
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
