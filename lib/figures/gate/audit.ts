import { dayOf, earliest } from "@/lib/base/days";
import { instantsOf } from "@/lib/base/window";
import type { Audit } from "@/lib/figures/audit";
import { together } from "@/lib/figures/audit";
import { BUILT_IN_GATE } from "@/lib/model/events/gate";
import type { Check, GateReport } from "@/lib/model/report";
import { heldGroups } from "@/lib/store/queries/holds";
import { checkBlindness } from "./blind-gate";
import { checkBypass } from "./bypass";
import { checkDeliveries } from "./deliveries";
import { checkFreezes, freezesOf } from "./freezes";
import { type AuditContext, type GateLog, gateLogs, total } from "./gate-logs";
import { type Reconciliation, reconcile } from "./reconcile";
import { checkScans, lastScan } from "./scans";
import { checkTokens } from "./token-checks";

export interface GateAudit extends Audit {
  gates: GateReport[];
  /** What the findings rest on, for pages that show more than the report does. */
  logs: GateLog[];
  reconciliation: Reconciliation;
}

/** Audits every gate's log, the sends and the scans. It reads no erasable text, so a bundle's verifier can redo it. */
export function auditGates(context: AuditContext): GateAudit {
  const logs = gateLogs(context);
  const reconciliation = reconcile(context, logs);
  const scan = lastScan(context);
  const audits = logs.flatMap((gate) => [
    checkTokens(context, gate),
    checkFreezes(context, gate),
    // It sits where the sends happen, and well-behaved agents give it nothing to refuse.
    ...(gate.name === BUILT_IN_GATE ? [] : [checkBlindness(context, gate)]),
  ]);
  audits.push(checkDeliveries(context), checkBypass(context, logs, reconciliation));
  if (scan || logs.length > 0 || context.config.scan.paths.length > 0) audits.push(checkScans(context, scan));
  const gates = logs.map((gate) => gateReport(context, gate, reconciliation));
  const { findings, checks } = together(audits);
  return { findings, checks: withHolds(context, checks), gates, logs, reconciliation };
}

/** A gate's held rows may show a fault, so none of its checks passes while they wait. */
function withHolds({ db }: AuditContext, checks: Check[]): Check[] {
  const held = new Map(heldGroups(db).map(({ gate, key }) => [gate, key]));
  return checks.map((check) =>
    check.result === "passed" && held.has(check.subject)
      ? {
          ...check,
          result: "not_checkable",
          missing: `the rows of the new key ${held.get(check.subject)}, which are held`,
        }
      : check,
  );
}

function gateReport(
  { db, config, window }: AuditContext,
  gate: GateLog,
  { sends, standings }: Reconciliation,
): GateReport {
  const { name, counts, logs, covers } = gate;
  const { end } = instantsOf(window, config.timezone);
  const isReconciled = standings.some((standing) => standing.gate === gate && !standing.missing);
  const lastSend = sends.at(-1);
  const through = covers && lastSend && earliest(covers.to, dayOf(lastSend.at, config.timezone));
  return {
    gate: name,
    decisions: {
      allowed: total(counts, "external", "allow"),
      refused: total(counts, "external", "refuse"),
      to_owner: total(counts, "owner"),
      dry_runs: total(counts, "dry_run"),
    },
    frozen: logs.freezes ? freezesOf(db, name, end).at(-1)?.until === null : null,
    reconciled_through: isReconciled && through && through >= window.from ? through : null,
  };
}
