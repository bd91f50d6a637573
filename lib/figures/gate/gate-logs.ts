import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { compareText, sumOf } from "@/lib/base/collections";
import { type Day, dayOf, latest } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import type { ReportContext } from "@/lib/figures/pairs/context";
import type { DecisionScope } from "@/lib/model/events/gate";
import { BUILT_IN_GATE } from "@/lib/model/events/gate";

export type AuditContext = Pick<ReportContext, "db" | "config" | "window" | "clock">;

/** A gate, and what its log lets the audit check. */
export interface GateLog {
  name: string;
  /** The days from its first event to its last. Null for a gate that is only in the config. */
  covers: Window | null;
  /** The instants of its first and last event. The built-in gate's log is never behind, and has none. */
  ends?: { first: number; last: number };
  /** Over all history, so that a window holding only the fault does not make it uncheckable. */
  logs: { tokens: boolean; approvals: boolean; freezes: boolean };
  /** The classes that the config exempts from tokens. */
  exempt: string[];
  /** Its decisions in the window. */
  counts: DecisionCount[];
}

export interface DecisionCount {
  day: Day;
  scope: DecisionScope;
  decision: "allow" | "refuse";
  reason: string;
  action_class: string;
  matchable: 0 | 1;
  count: number;
}

const EXTENT_TABLES = ["gate_approvals", "gate_freezes"];

/** Every gate that the config names or that had logged anything by the window's end, by name. */
export function gateLogs(context: AuditContext): GateLog[] {
  const { db, config, window } = context;
  return [...new Set([...loggedGates(db), ...Object.keys(config.gates)])]
    .sort(compareText)
    .map((name) => gateLog(context, name))
    .filter(({ covers }) => !covers || covers.from <= window.to);
}

/** The gates that have logged anything, at any time. A name may come more than once. */
export function loggedGates(db: Db): string[] {
  return ["gate_daily", ...EXTENT_TABLES].flatMap((table) => gatesIn(db, table));
}

export function decisionCounts(db: Db, gate: string, { from, to }: Window): DecisionCount[] {
  const source = `SELECT day, scope, decision, reason, action_class, matchable, count FROM gate_daily
    WHERE gate = ? AND day BETWEEN ? AND ? ORDER BY day`;
  return query<DecisionCount>(db, source).all(gate, from, to);
}

export function total(counts: readonly DecisionCount[], scope: DecisionScope, decision?: "allow" | "refuse"): number {
  return sumOf(counts, (row) => (row.scope === scope && row.decision === (decision ?? row.decision) ? row.count : 0));
}

function gateLog(context: AuditContext, name: string): GateLog {
  const { db, config, window } = context;
  const has = (rows: string) => name === BUILT_IN_GATE || Boolean(query(db, `SELECT 1 FROM ${rows}`).get(name));
  const approvals = has("gate_approvals WHERE gate = ?");
  const tokens =
    approvals || has("gate_decisions INDEXED BY gate_decisions_by_token WHERE gate = ? AND token_id IS NOT NULL");
  return {
    name,
    covers: coveredDays(context, name),
    ends: name === BUILT_IN_GATE ? undefined : endsOf(db, name),
    logs: { tokens, approvals, freezes: has("gate_freezes WHERE gate = ?") },
    exempt: config.gates[name]?.token_exempt ?? [],
    counts: decisionCounts(db, name, window),
  };
}

function coveredDays({ db, config, clock }: AuditContext, gate: string): Window | null {
  const ends = <Value>(table: string, column: string) =>
    ["min", "max"].flatMap(
      (end) => query<Value | null>(db, `SELECT ${end}(${column}) FROM ${table} WHERE gate = ?`).pluck().get(gate) ?? [],
    ) as Value[];
  const instants = EXTENT_TABLES.flatMap((table) => ends<number>(table, "at"));
  const [from, ...later] = [
    ...ends<Day>("gate_daily", "day"),
    ...instants.map((at) => dayOf(at, config.timezone)),
  ].sort();
  if (from === undefined) return null;
  // The built-in gate writes straight to the ledger, so its log is never behind.
  return { from, to: latest(from, ...later, gate === BUILT_IN_GATE ? clock.today(config.timezone) : undefined) };
}

function endsOf(db: Db, gate: string): GateLog["ends"] {
  const [first, last] = ["ASC", "DESC"].map((order) =>
    query<number>(
      db,
      `SELECT at FROM events INDEXED BY events_by_gate
       WHERE gate = ? AND type IN ('gate', 'approval', 'freeze') AND NOT retracted ORDER BY at ${order} LIMIT 1`,
    )
      .pluck()
      .get(gate),
  );
  return first === undefined || last === undefined ? undefined : { first, last };
}

/** By skipping along the index. */
function gatesIn(db: Db, table: string): string[] {
  const next = query<string | null>(db, `SELECT min(gate) FROM ${table} WHERE gate > ?`).pluck();
  const gates: string[] = [];
  for (let gate = next.get(""); gate; gate = next.get(gate)) gates.push(gate);
  return gates;
}

/** The first and last day with anything to audit. */
export function auditedExtent(db: Db, zone: string): Window | null {
  const source = `SELECT min(first) AS first, max(last) AS last FROM (SELECT
      (SELECT at FROM events WHERE type = value AND NOT retracted ORDER BY at LIMIT 1) AS first,
      (SELECT at FROM events WHERE type = value AND NOT retracted ORDER BY at DESC LIMIT 1) AS last
    FROM (SELECT value FROM json_each('["gate", "approval", "freeze", "send", "scan"]')))`;
  const ends = query<{ first: number | null; last: number }>(db, source).get();
  return ends && ends.first !== null ? { from: dayOf(ends.first, zone), to: dayOf(ends.last, zone) } : null;
}
