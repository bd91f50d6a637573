import { z } from "zod";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import type { Viewer } from "@/app/_server/viewer";
import { inSnapshot } from "@/db/connection";
import type { Day } from "@/lib/base/days";
import { validate } from "@/lib/base/errors";
import { requestedWindow, windowQuery } from "@/lib/base/window";
import type { GateReview } from "@/lib/figures/evidence/gate-review";
import { defaultGateWindow, reviewGates } from "@/lib/figures/evidence/gate-review";
import { SPLITS } from "@/lib/figures/gate/decision-series";
import { auditedExtent } from "@/lib/figures/gate/gate-logs";
import { SEND_STATES } from "@/lib/figures/gate/reconcile";

const gateQuery = windowQuery.extend({
  gate: z.string().optional(),
  by: z.enum(SPLITS).default("reason"),
  state: z.enum(SEND_STATES).default("unmatched"),
  group: z.string().optional(),
  page: z.coerce.number().int().min(1).optional(),
});

/** What the Gate page and its list of sends are drawn from. */
export interface GateView extends GateReview {
  query: z.infer<typeof gateQuery>;
  /** The last day with a gate's event, a send or a scan. */
  lastDay?: Day;
}

export async function gateView({ store: { db }, config, now }: Viewer, props: PageProps): Promise<GateView> {
  const query = validate(gateQuery, await queryOf(props));
  const asked = requestedWindow(query);
  return inSnapshot(db, () => {
    const window = asked.from || asked.to ? asked : defaultGateWindow(db, config, now);
    return { ...reviewGates(db, config, window, now), query, lastDay: auditedExtent(db, config.timezone)?.to };
  });
}
