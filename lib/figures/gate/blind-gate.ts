import { query } from "@/db/connection";
import { addDays, dayOf, startOfDay } from "@/lib/base/days";
import { count, dayName } from "@/lib/base/format";
import { instantsOf } from "@/lib/base/window";
import type { Audit } from "@/lib/figures/audit";
import { checkResult, newFinding } from "@/lib/figures/audit";
import { isPastGrace, type Stored } from "./finding";
import { type AuditContext, type GateLog, total } from "./gate-logs";

const BLIND_AFTER = 1000;

/** A gate that never says no is probably not where the sends happen. */
export function checkBlindness(context: AuditContext, gate: GateLog): Audit {
  const { db, config, window, clock } = context;
  const about = { kind: "blind_gate", subject: gate.name } as const;
  const checked = total(gate.counts, "external");
  if (checked === 0) return checkResult({ ...about, checked, missing: "external decisions in this window" });

  const { end } = instantsOf(window, config.timezone);
  const lastRefusal = query<number | null>(db, `SELECT max(at) FROM ${EXTERNAL} AND decision = 'refuse' AND at < ?`)
    .pluck()
    .get(gate.name, end);
  const opening = query<Stored & { at: number }>(
    db,
    `SELECT seq, at, recorded FROM ${ALLOWED_BETWEEN} ORDER BY at LIMIT ${BLIND_AFTER}`,
  ).all(gate.name, lastRefusal ?? -Infinity, end);
  const [first] = opening;
  if (!first || opening.length < BLIND_AFTER) {
    const missing = lastRefusal === null ? `a refusal, or ${count(BLIND_AFTER)} decisions without one` : undefined;
    return checkResult({ ...about, checked, missing });
  }

  const run = allowsSince(context, gate.name, first.at);
  const since = dayName(dayOf(first.at, config.timezone));
  const after = new Date(first.at - 1).toISOString();
  return checkResult({ ...about, checked: Math.max(checked, run) }, [
    newFinding({
      ...about,
      count: run,
      events: opening.map(({ seq }) => seq),
      evidence: { gate: gate.name, scope: "external", decision: "allow", after, to: window.to },
      summary: `${gate.name} has allowed ${count(run)} actions in a row since ${since}, and refused none.`,
      isDue: opening.every((allow) => isPastGrace(allow, clock)),
    }),
  ]);
}

/** Up to the window's end: the rest of the first day row by row, and the later days from the rollup. */
function allowsSince({ db, config, window }: AuditContext, gate: string, start: number): number {
  const nextDay = addDays(dayOf(start, config.timezone), 1);
  const source = `SELECT (SELECT count(*) FROM ${ALLOWED_BETWEEN}) + (SELECT total(count) FROM gate_daily
    WHERE gate = ? AND day BETWEEN ? AND ? AND scope = 'external' AND decision = 'allow')`;
  const bounds = [gate, start - 1, startOfDay(nextDay, config.timezone), gate, nextDay, window.to];
  return query<number>(db, source).pluck().get(bounds) ?? 0;
}

const EXTERNAL = "gate_decisions WHERE gate = ? AND scope = 'external'";
const ALLOWED_BETWEEN = `${EXTERNAL} AND decision = 'allow' AND at > ? AND at < ?`;
