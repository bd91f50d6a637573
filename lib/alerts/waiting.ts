import { prepared } from "@/db/connection";
import { auditGates } from "@/lib/audit/audit";
import { GRACE_PERIOD_MS } from "@/lib/audit/outcome";
import type { Finding } from "@/lib/report/types";
import { kindName } from "@/lib/review/entries";
import type { Store } from "@/lib/store/store";
import { addDays, dayOf } from "@/lib/time/days";
import { RECENT_DAYS } from "./evaluate";
import type { Alert } from "./history";
import { keyOf, STATES } from "./watches/findings";

export interface WaitingFinding extends Pick<Finding, "kind" | "subject" | "group" | "severity" | "summary"> {
  title: string;
  /** A pass from this time on opens its alert, unless events that explain it have arrived. */
  pages_by: string;
}

/** The gate and scan findings that have no open alert only because their events are too new. */
export function waitingFindings(store: Store, open: readonly Alert[], now: number): WaitingFinding[] {
  const { db } = store;
  const config = store.config();
  const today = dayOf(now, config.timezone);
  const window = { from: addDays(today, 1 - RECENT_DAYS), to: today };
  const findingsAt = (time: number) => auditGates({ db, config, window, now: time }).findings;
  const recorded = prepared<number>(db, "SELECT leaf ->> 'recorded' FROM ledger WHERE seq = ?").pluck();
  const alerted = new Set(open.map(({ facts }) => facts.key));

  const unsettled = findingsAt(now).flatMap((finding) => {
    // One that pages and has no open alert was dismissed. Only a new incident opens it again.
    if (alerted.has(keyOf(finding)) || (finding.pages && STATES.has(finding.kind))) return [];
    const newest = finding.events.reduce((a, b) => Math.max(a, b), 0);
    const settles = (recorded.get(newest) ?? 0) + GRACE_PERIOD_MS;
    return settles > now ? { finding, settles } : [];
  });
  if (unsettled.length === 0) return [];

  // Some findings never page, so the audit is asked again as of the time when all have settled.
  const later = findingsAt(Math.max(...unsettled.map(({ settles }) => settles)));
  const willPage = new Set(later.filter(({ pages }) => pages).map(keyOf));
  return unsettled
    .filter(({ finding }) => willPage.has(keyOf(finding)))
    .map(({ finding: { kind, subject, group, severity, summary }, settles }) => {
      const title = `${kindName(kind)}: ${subject}`;
      return { kind, subject, group, severity, title, summary, pages_by: new Date(settles).toISOString() };
    });
}
