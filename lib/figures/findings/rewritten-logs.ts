import { query } from "@/db/connection";
import { groupBy } from "@/lib/base/collections";
import { DAY_MS, dayOf } from "@/lib/base/days";
import { counted, dayName } from "@/lib/base/format";
import { instantsOf } from "@/lib/base/window";
import type { Audit } from "@/lib/figures/audit";
import { checkResult, newFinding, together } from "@/lib/figures/audit";
import type { ReportContext } from "@/lib/figures/pairs/context";
import { rewriteEvent } from "@/lib/model/events/ledger";
import { readEvents } from "@/lib/store/queries/events";

const kind = "log_rewritten";
const ALERTS_FOR_MS = 7 * DAY_MS;

/** A log is evidence only while nobody edits it. Each source that was ever rewritten is checked in every later window. */
export function auditRewrites({ db, config, window, clock }: ReportContext): Audit {
  const { start, end } = instantsOf(window, config.timezone);
  const loaded = query<number>(
    db,
    `SELECT count(*) FROM events INDEXED BY events_by_origin
     WHERE origin IN (SELECT id FROM origins WHERE source = ?) AND at >= ? AND at < ?`,
  ).pluck();

  const bySource = groupBy(readEvents(db, rewriteEvent, { end }), ({ data }) => data.source);
  return together(
    [...bySource].map(([subject, all]) => {
      const check = { kind, subject, checked: loaded.get(subject, start, end) ?? 0 } as const;
      const rewrites = all.filter(({ at }) => at >= start);
      const last = rewrites.at(-1);
      if (!last) return checkResult(check);
      const names = [...new Set(rewrites.map(({ data }) => data.name))].slice(0, 3).join(", ");
      const times = rewrites.length > 1 ? `${counted(rewrites.length, "time")}, last ` : "";
      const finding = newFinding({
        kind,
        subject,
        count: rewrites.length,
        events: rewrites.map(({ seq }) => seq),
        evidence: { finding: kind, subject, ...window },
        summary: `Rows that were already read from ${names} were changed or removed ${times}on ${dayName(dayOf(last.at, config.timezone))}.`,
        isDue: clock.ask((now) => now - last.at < ALERTS_FOR_MS),
      });
      return checkResult(check, [finding]);
    }),
  );
}
