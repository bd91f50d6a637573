import { addDays, DAY_MS, dayOf, earliest } from "@/lib/base/days";
import { contains, instantsOf } from "@/lib/base/window";
import { markedGroups } from "@/lib/store/queries/sends";
import { type GateAgreement, gateAgreements } from "./agreement";
import { withoutCopies } from "./copies";
import type { AuditContext, GateLog } from "./gate-logs";
import { type Match, matchSends, type Send, sendsBetween } from "./match-sends";
import { unexplainedSends } from "./unexplained";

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
  const recent = withoutCopies(sendsBetween(db, loadedFrom, end + MARGIN_MS));
  const inWindow = ({ at }: Send) => at >= start && at < end;
  const [first, last] = [recent[0], recent.at(-1)];
  if (!first || !last || !recent.some(inWindow)) return { sends: [], earlier: [], standings: [] };

  let matches = matchSends(db, recent);
  const days = { from: dayOf(first.at, zone), to: dayOf(last.at, zone) };
  const ranked = gateAgreements(context, gates, [...matches.values()], days);
  const marked = markedGroups(db);
  const agreeing = ranked.filter(({ missing }) => !missing);
  const disagreeing = agreeing.length > 0 ? [] : ranked.filter(({ disagrees }) => disagrees);
  const names = gates.map(({ name }) => name);
  const straysAmong = (sends: Send[]) =>
    disagreeing.length > 0 ? unexplainedSends(db, names, sends, matches) : new Set<number>();
  let strays = straysAmong(recent);
  const answerable = ({ seq, at }: Send) => {
    const isLogged = ({ gate }: GateAgreement) => logCovers(gate, at, zone);
    // It is not known which of the disagreeing gates sends the mail, so the log of each must cover a stray.
    const standing = strays.has(seq) && disagreeing.every(isLogged) ? disagreeing[0] : agreeing.find(isLogged);
    return standing?.gate.name;
  };
  const judge = (send: Send) => reconciled(send, matches.get(send.seq), marked, answerable(send));

  // A rhythm shows only over a group's whole history.
  const suspects = recent.filter((send) => inWindow(send) && judge(send).state === "unmatched");
  const groups = new Set(suspects.flatMap(({ groupKey }) => groupKey ?? []));
  const older = withoutCopies(sendsBetween(db, Number.MIN_SAFE_INTEGER, loadedFrom, [...groups]));
  if (older.length > 0) {
    matches = matchSends(db, [...older, ...recent]);
    strays = straysAmong([...older, ...recent]);
  }

  const all = [...older, ...recent].map(judge);
  return {
    sends: all.filter(inWindow),
    earlier: all.filter(({ at, state, groupKey }) => at < start && state === "unmatched" && groups.has(groupKey ?? "")),
    standings: ranked,
  };
}

/** A log may have been exported or rotated at any hour, so it says nothing of the rest of its first and last day. */
function logCovers({ covers, ends }: GateLog, at: number, zone: string): boolean {
  return ends ? at >= ends.first && at <= ends.last : covers !== null && contains(covers, dayOf(at, zone));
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
