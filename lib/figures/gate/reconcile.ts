import { addDays, DAY_MS, dayOf, earliest } from "@/lib/base/days";
import { contains, instantsOf } from "@/lib/base/window";
import { markedGroups } from "@/lib/store/queries/sends";
import { type GateAgreement, gateAgreements } from "./agreement";
import type { AuditContext, GateLog } from "./gate-logs";
import { type Match, matchSends, type Send, sendsBetween } from "./match-sends";

export const SEND_STATES = ["unmatched", "matched", "probable", "to_owner", "by_hand", "not_reconciled"] as const;
export type SendState = (typeof SEND_STATES)[number];

export interface Reconciled extends Send {
  state: SendState;
  /** The gate that allowed it, or else the one that should have. */
  gate?: string;
  /** The number of the decision that accounts for it. */
  decision?: number;
}

export interface Reconciliation {
  /** The sends in the window, in time order. */
  sends: Reconciled[];
  /** Unmatched sends from before the window, of the groups that are unmatched in it. */
  earlier: Reconciled[];
  standings: GateAgreement[];
}

/** Whether the two logs agree at all is judged over this many days at least, so that a quiet week does not decide it. */
const JUDGED_DAYS = 28;
/** A send this far outside can still compete for the decision of one inside. */
const MARGIN_MS = 2 * DAY_MS;

/** Holds the messages that really left against the decisions that allowed them. */
export function reconcile(context: AuditContext, gates: GateLog[]): Reconciliation {
  const { db, config, window } = context;
  const zone = config.timezone;
  const { start, end } = instantsOf(window, zone);
  const judgedFrom = earliest(window.from, addDays(window.to, 1 - JUDGED_DAYS));
  const loadedFrom = instantsOf({ from: judgedFrom, to: window.to }, zone).start - MARGIN_MS;
  const recent = sendsBetween(db, loadedFrom, end + MARGIN_MS);
  const inWindow = ({ at }: Send) => at >= start && at < end;
  const [first, last] = [recent[0], recent.at(-1)];
  if (!first || !last || !recent.some(inWindow)) return { sends: [], earlier: [], standings: [] };

  let matches = matchSends(db, recent);
  const days = { from: dayOf(first.at, zone), to: dayOf(last.at, zone) };
  const ranked = gateAgreements(context, gates, [...matches.values()], days);
  const marked = markedGroups(db);
  const judge = (send: Send) =>
    reconciled(send, matches.get(send.seq), marked, answerable(ranked, dayOf(send.at, zone)));

  // A rhythm shows only over a group's whole history.
  const suspects = recent.filter((send) => inWindow(send) && judge(send).state === "unmatched");
  const groups = new Set(suspects.flatMap(({ groupKey }) => groupKey ?? []));
  const older = sendsBetween(db, Number.MIN_SAFE_INTEGER, loadedFrom, [...groups]);
  if (older.length > 0) matches = matchSends(db, [...older, ...recent]);

  const all = [...older, ...recent].map(judge);
  return {
    sends: all.filter(inWindow),
    earlier: all.filter(({ at, state, groupKey }) => at < start && state === "unmatched" && groups.has(groupKey ?? "")),
    standings: ranked,
  };
}

function answerable(ranked: GateAgreement[], day: string): string | undefined {
  return ranked.find(({ gate, missing }) => !missing && gate.covers && contains(gate.covers, day))?.gate.name;
}

function reconciled(
  send: Send,
  match: Match | undefined,
  marked: Map<string, number>,
  gate: string | undefined,
): Reconciled {
  if (match) {
    const { decision, probable } = match;
    const state = send.setAside === "to_owner" ? "to_owner" : probable ? "probable" : "matched";
    return { ...send, state, gate: decision.gate, decision: decision.seq };
  }
  if (send.setAside) return { ...send, state: send.setAside, gate };
  if (marked.has(send.groupKey ?? "")) return { ...send, state: "by_hand", gate };
  return { ...send, state: gate ? "unmatched" : "not_reconciled", gate };
}
