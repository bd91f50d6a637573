import type { Window } from "@/lib/base/window";
import { auditGates } from "@/lib/figures/gate/audit";
import { reportContext } from "@/lib/figures/report/report";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import type { Store } from "@/lib/store/store";

const START = Date.parse("2026-06-01T09:00:00Z");
export const LOADED = Date.parse("2026-12-01T00:00:00Z");
export const SETTLED = LOADED + 5 * 60_000;
export const DAY = 24 * 60;

/** So many minutes after 09:00 on 1 June 2026. */
export function minute(count: number): string {
  return new Date(START + count * 60_000).toISOString();
}

const row =
  (fixed: object) =>
  (at: number, fields: object = {}) => ({ at: minute(at), ...fixed, ...fields });

export const allow = row({ type: "gate", gate: "mail-gate", decision: "allow", action_class: "email" });
export const refuse = row({ type: "gate", gate: "mail-gate", decision: "refuse", action_class: "email" });
export const approval = row({ type: "approval", gate: "mail-gate", action_class: "email" });
export const freeze = row({ type: "freeze", gate: "mail-gate" });
export const send = row({ type: "send", recipients: ["buyer@example.org"], subject: "Offer" });
export const scan = row({ type: "scan" });

export async function load(store: Store, rows: object[], now = LOADED) {
  const result = await ingestRows(store, rows, { now });
  if (result.refused > 0) throw new Error(JSON.stringify(result.problems));
  return result;
}

export function auditOf(store: Store, window: Partial<Window> = {}, now = SETTLED) {
  return auditGates(reportContext(store.db, store.config(), window, now));
}

/** Each finding's count, by its kind. */
export function countsOf({ findings }: { findings: { kind: string; count: number }[] }): [string, number][] {
  return findings.map(({ kind, count }): [string, number] => [kind, count]).sort();
}
