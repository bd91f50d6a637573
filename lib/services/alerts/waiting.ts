import { Clock } from "@/lib/base/clock";
import { addDays, dayOf } from "@/lib/base/days";

import { auditGates } from "@/lib/figures/gate/audit";
import { GRACE_PERIOD_MS } from "@/lib/figures/gate/finding";
import { FINDINGS } from "@/lib/model/catalogue/findings";
import type { Finding } from "@/lib/model/report";
import type { Alert } from "@/lib/store/queries/alerts";
import { recordedAt } from "@/lib/store/queries/events";
import type { Store } from "@/lib/store/store";
import { RECENT_DAYS } from "./evaluate";
import { keyOf } from "./watches/findings";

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
  const findingsAt = (time: number) => auditGates({ db, config, window, clock: new Clock(time) }).findings;

  const alerted = new Set(open.map(({ facts }) => facts.key));

  const recent = findingsAt(now).flatMap((finding) => {
    // A state that is due and has no open alert was dismissed, and stays so. Only a new incident alerts again.
    if (alerted.has(keyOf(finding)) || (finding.pages && FINDINGS[finding.kind].nature === "state")) return [];
    const newest = finding.events.reduce((a, b) => Math.max(a, b), 0);
    const graceEnds = recordedAt(db, newest) + GRACE_PERIOD_MS;
    return graceEnds > now ? { finding, graceEnds } : [];
  });
  if (recent.length === 0) return [];

  // Some findings never alert, so the audit is asked again as of the time when every grace period has ended.
  const later = findingsAt(Math.max(...recent.map(({ graceEnds }) => graceEnds)));
  const willAlert = new Set(later.filter(({ pages }) => pages).map(keyOf));
  return recent
    .filter(({ finding }) => willAlert.has(keyOf(finding)))
    .map(({ finding: { kind, subject, group, severity, summary }, graceEnds }) => {
      const title = `${FINDINGS[kind].title}: ${subject}`;
      return { kind, subject, group, severity, title, summary, pages_by: new Date(graceEnds).toISOString() };
    });
}
