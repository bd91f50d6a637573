import type { Db } from "@/db/connection";
import { addDays, dayOf, latest } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import { lastDays } from "@/lib/base/window";
import { auditCanaries } from "@/lib/figures/canaries/audit";
import { auditGates, type GateAudit } from "@/lib/figures/gate/audit";
import { auditedExtent } from "@/lib/figures/gate/gate-logs";
import type { ReportContext } from "@/lib/figures/pairs/context";
import { reportContext } from "@/lib/figures/report/report";
import { SEVERITIES } from "@/lib/model/catalogue/problem";
import type { Config } from "@/lib/model/config/schema";
import type { Finding } from "@/lib/model/report";

export const DEFAULT_DAYS = 90;

/** What the Gate page shows for some days. A story draws its conclusion from the same, so the two cannot disagree. */
export interface GateReview {
  context: ReportContext;
  audit: GateAudit;
  /** The audit's, and any known-bad canary that got out. The worst come first. */
  findings: Finding[];
}

export function reviewGates(db: Db, config: Config, window: Partial<Window>, now: number): GateReview {
  const context = reportContext(db, config, window, now);
  const audit = auditGates(context);
  const released = auditCanaries(context).findings.filter(({ kind }) => kind === "canary_released");
  const findings = [...released, ...audit.findings].sort(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
  );
  return { context, audit, findings };
}

/** Up to today, so that a scan that has stopped shows; but far enough back to hold the latest data. */
export function defaultGateWindow(db: Db, { timezone }: Config, now: number): Window {
  const extent = auditedExtent(db, timezone);
  const to = latest(dayOf(now, timezone), extent?.to);
  return { from: extent ? latest(extent.from, addDays(extent.to, 1 - DEFAULT_DAYS)) : to, to };
}

/** The window in which a day is judged: the default one, or else one of the same length before it. */
export function gateWindowOf(day: string, recent: Window): Window {
  let window = recent;
  while (day < window.from) window = lastDays(DEFAULT_DAYS, addDays(window.from, -1));
  return window;
}
