import { z } from "zod";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import type { Viewer } from "@/app/_server/viewer";
import { inSnapshot } from "@/db/connection";
import { addDays, type Day, dayOf, latest } from "@/lib/base/days";
import { validate } from "@/lib/base/errors";
import { requestedWindow, windowQuery } from "@/lib/base/window";
import { auditCanaries } from "@/lib/figures/canaries/audit";
import { auditGates, type GateAudit } from "@/lib/figures/gate/audit";
import { SPLITS } from "@/lib/figures/gate/decision-series";
import { type AuditContext, auditedExtent } from "@/lib/figures/gate/gate-logs";
import { SEND_STATES } from "@/lib/figures/gate/reconcile";
import { reportContext } from "@/lib/figures/report/report";
import type { Finding } from "@/lib/model/report";

export const DEFAULT_DAYS = 90;

const gateQuery = windowQuery.extend({
  gate: z.string().optional(),
  by: z.enum(SPLITS).default("reason"),
  state: z.enum(SEND_STATES).default("unmatched"),
  group: z.string().optional(),
  page: z.coerce.number().int().min(1).default(1),
});

/** What the Gate page and its list of sends are drawn from. */
export interface GateView {
  query: z.infer<typeof gateQuery>;
  context: AuditContext;
  audit: GateAudit;
  /** A known-bad canary that got out, which the canaries' own audit finds. */
  released: Finding[];
  /** The last day with a gate's event, a send or a scan. */
  lastDay?: Day;
}

export async function gateView({ store: { db }, config, now }: Viewer, props: PageProps): Promise<GateView> {
  const query = validate(gateQuery, await queryOf(props));
  const asked = requestedWindow(query);
  const extent = auditedExtent(db, config.timezone);
  // Up to today, so that a scan that has stopped shows; but far enough back to hold the latest data.
  const to = latest(dayOf(now, config.timezone), extent?.to);
  const recent = extent ? { from: latest(extent.from, addDays(extent.to, 1 - DEFAULT_DAYS)), to } : { from: to, to };
  return inSnapshot(db, () => {
    const context = reportContext(db, config, asked.from || asked.to ? asked : recent, now);
    const released = auditCanaries(context).findings.filter(({ kind }) => kind === "canary_released");
    return { query, context, audit: auditGates(context), released, lastDay: extent?.to };
  });
}
