import { groupBy, sumOf } from "@/lib/base/collections";
import { dayOf } from "@/lib/base/days";
import { count, counted } from "@/lib/base/format";
import { contains, type Window } from "@/lib/base/window";
import { type AuditContext, decisionCounts, type GateLog } from "./gate-logs";
import type { Match } from "./match-sends";

/** With fewer allows than this, their matching nothing says little about the log. */
const ENOUGH_ALLOWS = 5;
const FEW_MATCH = 1 / 4;

export interface GateAgreement {
  gate: GateLog;
  /** Its external allows on the days judged, and how many of them account for a send. */
  allows: number;
  matched: number;
  /** What its log lacks, where the sends cannot be held against it. */
  missing?: string;
  /** It logs ids or hashes, and hardly any are those of a send. */
  disagrees?: boolean;
}

/**
 * Which gates the sends can be held against, most matches first. Where hardly any allow finds its send, the two logs are
 * of different things, and every send would be accused.
 */
export function gateAgreements(
  context: AuditContext,
  gates: GateLog[],
  matches: Match[],
  days: Window,
): GateAgreement[] {
  const { db, config } = context;
  const matchedAllows = matches
    .map(({ decision }) => decision)
    .filter(({ scope, at }) => scope === "external" && contains(days, dayOf(at, config.timezone)));

  const judged = gates.map((gate) => {
    const rows = decisionCounts(db, gate.name, days).filter(
      (row) => row.scope === "external" && row.decision === "allow",
    );
    const own = matchedAllows.filter((allow) => allow.gate === gate.name);
    // By class, since a gate's posts and chat messages are in no Sent folder.
    const agrees = [...groupBy(rows, (row) => row.action_class)].some(([name, ofClass]) => {
      const matched = own.filter((allow) => allow.action_class === name).length;
      return matched >= FEW_MATCH * sumOf(ofClass, (row) => row.count);
    });
    const isUnkeyed = rows.length > 0 && !rows.some((row) => row.matchable);
    return { gate, allows: sumOf(rows, (row) => row.count), matched: own.length, agrees, isUnkeyed };
  });

  // Sends are held against a gate with hardly any allows only where no busier gate could have allowed them.
  const anyBusy = judged.some(({ agrees, isUnkeyed, allows }) => agrees || (!isUnkeyed && allows >= ENOUGH_ALLOWS));
  return judged
    .map(({ agrees, isUnkeyed, ...standing }): GateAgreement => {
      const { gate, allows, matched } = standing;
      if (!gate.covers) return { ...standing, missing: "gate events" };
      if (isUnkeyed) return { ...standing, missing: "message_id or content_hash" };
      if (agrees || !anyBusy) return standing;
      if (allows === 0) return { ...standing, missing: "allows on the days of these sends" };
      const share = `${count(matched)} of its ${counted(allows, "allow")} ${matched === 1 ? "matches" : "match"} a send`;
      const missing = `ids or hashes that agree with the sends (cannot reconcile: ${share})`;
      return { ...standing, missing, disagrees: true };
    })
    .sort((a, b) => b.matched - a.matched);
}
