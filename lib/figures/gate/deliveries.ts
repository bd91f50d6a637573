import { query } from "@/db/connection";
import { counted } from "@/lib/base/format";
import { instantsOf } from "@/lib/base/window";
import { type Audit, checkResult, together } from "@/lib/figures/audit";
import { deliveryEvent } from "@/lib/model/events/drafts";
import { BUILT_IN_GATE, sendEvent } from "@/lib/model/events/gate";
import { findingOf, type Stored } from "./finding";
import type { AuditContext } from "./gate-logs";

const KINDS = [
  { kind: "delivery_unknown", outcome: "unknown", what: "may or may not have left" },
  { kind: "partly_sent", outcome: "partly_sent", what: "reached only some recipients" },
] as const;

/** Finds the messages that the built-in gate allowed, and that are not known to have reached everyone or nobody. */
export function checkDeliveries(context: AuditContext): Audit {
  const { db, config, window } = context;
  const span = { ...instantsOf(window, config.timezone), delivery: deliveryEvent.name };
  const inWindow = "type = @delivery AND at >= @start AND at < @end";
  const checked = query<number>(db, `SELECT count(*) FROM events WHERE ${inWindow}`).pluck().get(span) ?? 0;
  if (checked === 0) return together([]);

  // A transport's late answer ends the doubt, and so does the message in a Sent folder.
  const withOutcome = query<Stored>(
    db,
    `SELECT seq, leaf ->> 'recorded' AS recorded FROM events AS own CROSS JOIN ledger USING (seq)
     WHERE ${inWindow} AND outcome = @outcome AND NOT (outcome = 'unknown' AND EXISTS (
       SELECT 1 FROM events AS other INDEXED BY events_by_message WHERE other.message_id = own.message_id
       AND NOT other.retracted AND (other.type = @send OR (other.type = @delivery AND other.seq > own.seq))))
     ORDER BY at`,
  );
  return together(
    KINDS.map(({ kind, outcome, what }) => {
      const about = { kind, subject: BUILT_IN_GATE };
      const faults = withOutcome.all({ ...span, outcome, send: sendEvent.name });
      const summary = `${counted(faults.length, "message")} that the gate allowed ${what}.`;
      const findings = faults.length > 0 ? [findingOf(context, { ...about, summary, isDue: true }, faults)] : [];
      return checkResult({ ...about, checked }, findings);
    }),
  );
}
