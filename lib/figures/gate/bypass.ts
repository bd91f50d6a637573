import { groupBy } from "@/lib/base/collections";
import { dayOf } from "@/lib/base/days";
import { count, counted, dayName, spanName } from "@/lib/base/format";
import type { Audit } from "@/lib/figures/audit";
import { checkResult, together } from "@/lib/figures/audit";
import type { Finding } from "@/lib/model/report";
import { findingOf, isPastGrace } from "./finding";
import type { AuditContext, GateLog } from "./gate-logs";
import type { Reconciled, Reconciliation } from "./reconcile";
import { rhythmName, rhythmOf } from "./rhythm";

const kind = "bypass";

/** Unmatched sends with the same recipients and subject. */
export interface UnmatchedGroup {
  key: string | null;
  /** Up to the window's end, oldest first. */
  sends: Reconciled[];
  /** Those in the window. There is always one. */
  inWindow: Reconciled[];
  latest: Reconciled;
  /** The usual gap, where they recur on a rhythm. */
  period: number | null;
}

/** Whether every message that left was allowed by a gate. */
export function checkBypass(context: AuditContext, gates: GateLog[], reconciliation: Reconciliation): Audit {
  const { sends, standings } = reconciliation;
  if (gates.length === 0 && sends.length > 0)
    return checkResult({ kind, subject: "sends", checked: 0, missing: "gate events" });
  const groups = unmatchedGroups(reconciliation);
  return together(
    gates.map((log) => {
      const { name } = log;
      const about = { kind, subject: name } as const;
      const standing = standings.find(({ gate }) => gate.name === name);
      if (!standing) return checkResult({ ...about, checked: 0, missing: "send events in this window" });

      const findings = groups.flatMap((group) =>
        group.period !== null && group.latest.gate === name ? recurring(context, name, group, group.period) : [],
      );
      const strays = groups.flatMap(({ period, inWindow }) => (period === null ? inWindow : []));
      const own = strays.filter(({ gate }) => gate === name).sort((a, b) => a.at - b.at);
      if (own.length > 0) findings.push(oneOffs(context, name, own));
      if (standing.missing && findings.length === 0)
        return checkResult({ ...about, checked: 0, missing: standing.missing });
      const checked = sends.filter(({ gate }) => gate === name).length;
      const missing =
        uncoveredDays(context, log, sends) ?? (checked === 0 ? "sends on the days that it covers" : undefined);
      return checkResult({ ...about, checked, missing }, findings);
    }),
  );
}

export function unmatchedGroups({ sends, earlier }: Reconciliation): UnmatchedGroup[] {
  const history = groupBy(earlier, ({ groupKey }) => groupKey);
  const unmatched = sends.filter(({ state }) => state === "unmatched");
  return [...groupBy(unmatched, ({ groupKey, seq }) => groupKey ?? seq).values()].map((inWindow) => {
    const latest = inWindow.reduce((a, b) => (b.at >= a.at ? b : a));
    const all = [...(history.get(latest.groupKey) ?? []), ...inWindow];
    return { key: latest.groupKey, sends: all, inWindow, latest, period: rhythmOf(all.map(({ at }) => at)) };
  });
}

/** An agent that stops using the gate ends its log too, so mail that no log covers must keep the check from passing. */
function uncoveredDays({ config }: AuditContext, { covers, ends }: GateLog, sends: Reconciled[]): string | undefined {
  const left = sends.flatMap(({ state, at }) => (state === "not_reconciled" ? at : []));
  if (!covers || left.length === 0) return undefined;
  const isBefore = (at: number) => (ends ? at < ends.first : dayOf(at, config.timezone) < covers.from);
  const spans = [left.filter(isBefore), left.filter((at) => !isBefore(at))].flatMap((side) => {
    const days = side.map((at) => dayOf(at, config.timezone));
    const [from, to] = [days[0], days.at(-1)];
    return from && to ? spanName({ from, to }) : [];
  });
  return `events for ${spans.join(" and ")}, when ${counted(left.length, "message")} left that nothing accounts for`;
}

function recurring(context: AuditContext, gate: string, group: UnmatchedGroup, period: number): Finding {
  const { sends, inWindow, latest } = group;
  const since = dayName(dayOf((sends[0] ?? latest).at, context.config.timezone));
  const pastGrace = sends.filter((send) => isPastGrace(send, context.clock));
  const about = {
    kind,
    subject: gate,
    group: group.key?.slice(0, 8),

    summary: `The same message has left without passing ${gate} ${rhythmName(period)} since ${since}, ${count(sends.length)} times${inWindow.length < sends.length ? `, ${count(inWindow.length)} of them in these days` : ""}.`,
    isDue: rhythmOf(pastGrace.map(({ at }) => at)) !== null,
  } as const;
  return findingOf(context, about, inWindow);
}

function oneOffs(context: AuditContext, gate: string, sends: Reconciled[]): Finding {
  const { page_one_offs } = context.config.reconcile;
  const about = {
    kind,
    subject: gate,
    group: "one-offs",
    severity: page_one_offs ? undefined : "warning",
    summary: `${counted(sends.length, "one-off message")} left without passing ${gate}.`,
    next: "Find out who sent each. A reconcile.by_hand rule sets aside the mail that you write yourself.",
    isDue: page_one_offs && sends.some((send) => isPastGrace(send, context.clock)),
  } as const;
  return findingOf(context, about, sends);
}
