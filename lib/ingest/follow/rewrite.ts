import { groupBy } from "@/lib/collections";
import { counted, dayName } from "@/lib/format";
import { eventType } from "@/lib/ledger/event-type";
import { readEvents } from "@/lib/ledger/read";
import type { Audit, ReportContext } from "@/lib/report/context";
import type { Finding } from "@/lib/report/types";
import { addDays, DAY_MS, dayOf, startOfDay } from "@/lib/time/days";

/** A followed file no longer begins with the `lines` that were read from it. */
export const rewriteEvent = eventType<{ source: string; name: string; lines: number }>("rewrite");

const KIND = "log_rewritten";
const PAGES_FOR_MS = 7 * DAY_MS;

/** A log is evidence only while nobody edits it. */
export function rewrittenLogs({ db, config, window, now }: ReportContext): Audit {
  const zone = config.timezone;
  const span = { start: startOfDay(window.from, zone), end: startOfDay(addDays(window.to, 1), zone) };
  const bySource = groupBy(readEvents(db, rewriteEvent, span), (event) => event.data.source);
  const findings = [...bySource].map(([source, rewrites]): Finding => {
    const latest = Math.max(...rewrites.slice(-1).map((event) => event.at));
    const names = [...new Set(rewrites.map((event) => event.data.name))].slice(0, 3).join(", ");
    const when = `${rewrites.length > 1 ? `${counted(rewrites.length, "time")}, last ` : ""}on ${dayName(dayOf(latest, zone))}`;
    return {
      kind: KIND,
      subject: source,
      severity: "serious",
      count: rewrites.length,
      events: rewrites.map((event) => event.seq),
      evidence: { finding: KIND, subject: source, ...window },
      summary: `Rows that were already read from ${names} were changed or removed ${when}.`,
      next: "Find out what edits this log. The ledger keeps the rows as first read, and has added the changed ones.",
      pages: now - latest < PAGES_FOR_MS,
    };
  });
  return { findings, checks: [] };
}
