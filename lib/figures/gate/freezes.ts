import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { counted } from "@/lib/base/format";
import { instantsOf } from "@/lib/base/window";
import type { Audit } from "@/lib/figures/audit";
import { checkResult } from "@/lib/figures/audit";
import { findingOf, type Stored } from "./finding";
import { type AuditContext, type GateLog, total } from "./gate-logs";

/** Epoch milliseconds. `until` is null while the freeze lasts. */
export interface Freeze {
  since: number;
  until: number | null;
}

export function checkFreezes(context: AuditContext, gate: GateLog): Audit {
  const { db, config, window } = context;
  const about = { kind: "allowed_while_frozen", subject: gate.name } as const;
  if (!gate.logs.freezes) return checkResult({ ...about, checked: 0, missing: "freeze events" });

  const { start, end } = instantsOf(window, config.timezone);
  // An allow stamped with the very instant of a switch may have been on either side of it.
  const allowedBetween = query<Stored>(
    db,
    `SELECT seq, recorded FROM gate_decisions
     WHERE gate = ? AND scope = 'external' AND decision = 'allow' AND at > ? AND at < ? ORDER BY at`,
  );
  const faults = freezesOf(db, gate.name, end).flatMap(({ since, until }) =>
    allowedBetween.all(gate.name, Math.max(since, start - 1), until ?? end),
  );
  const checked = total(gate.counts, "external");
  const summary = `${gate.name} allowed ${counted(faults.length, "external send")} during a freeze.`;
  return checkResult(
    { ...about, checked, missing: checked === 0 ? "external decisions in this window" : undefined },
    faults.length > 0 ? [findingOf(context, { ...about, summary }, faults)] : [],
  );
}

/** A gate's freezes that began before `end`, oldest first. A freeze and a lifting at the same instant cancel out. */
export function freezesOf(db: Db, gate: string, end: number): Freeze[] {
  const switches = query<{ at: number; net: number }>(
    db,
    "SELECT at, sum(2 * frozen - 1) AS net FROM gate_freezes WHERE gate = ? AND at < ? GROUP BY at ORDER BY at",
  );
  const freezes: Freeze[] = [];
  for (const { at, net } of switches.all(gate, end)) {
    const current = freezes.at(-1);
    if (current?.until !== null && net > 0) freezes.push({ since: at, until: null });
    if (current?.until === null && net < 0) current.until = at;
  }
  return freezes;
}
