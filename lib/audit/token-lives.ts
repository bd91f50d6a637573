import { and, eq } from "drizzle-orm";
import { type Db, prepared } from "@/db/connection";
import { gateApprovals, gateDecisions } from "@/db/schema/audit";
import { groupBy, pushTo } from "@/lib/collections";
import { deliveryEvent, revocationEvent } from "@/lib/gate/events";
import { instantsOf } from "@/lib/time/window";
import type { GateAudit } from "./audit";
import type { AuditContext } from "./gate-logs";

export interface TokenStep {
  seq: number;
  at: number;
  what: "approved" | "revoked" | "allowed" | "refused" | "dry_run" | "delivery" | "seen_leaving";
  /** A refusal's reason, or a delivery's outcome. */
  detail?: string | null;
  /** The kinds of finding that name this event. */
  faults: string[];
}

export interface TokenLife {
  token: string;
  /** Oldest first. */
  steps: TokenStep[];
  /** When its approval ran out, if it did so unused. */
  lapsed: number | null;
}

/** The tokens approved or presented in the window: those at fault first, then the latest first. */
export function tokensIn({ db, config, window }: AuditContext, audit: GateAudit, gate: string): string[] {
  if (!audit.logs.find(({ name }) => name === gate)?.logs.tokens) return [];
  const atFault = audit.findings.flatMap((finding) => (isAboutTokens(finding.kind) ? finding.events : []));
  const query = `SELECT token_id FROM (
      SELECT seq, at, token_id FROM gate_approvals WHERE gate = @gate AND at >= @start AND at < @end
      UNION ALL SELECT seq, at, token_id FROM gate_decisions INDEXED BY gate_decisions_in_time
      WHERE gate = @gate AND scope = 'external' AND decision IN ('allow', 'refuse') AND at >= @start AND at < @end)
    WHERE token_id IS NOT NULL GROUP BY token_id
    ORDER BY max(seq IN (SELECT value FROM json_each(@atFault))) DESC, max(at) DESC, token_id`;
  const bounds = { gate, atFault: JSON.stringify(atFault), ...instantsOf(window, config.timezone) };
  return prepared<string>(db, query).pluck().all(bounds);
}

/** What became of each token, from its approval to the message's leaving. */
export function tokenLives({ db, now }: AuditContext, audit: GateAudit, gate: string, tokens: string[]): TokenLife[] {
  const faultsOf = new Map<number, string[]>();
  for (const { kind, events } of audit.findings) {
    if (isAboutTokens(kind)) for (const seq of events) pushTo(faultsOf, seq, kind);
  }
  const sendsOf = groupBy(audit.reconciliation.sends, ({ decision }) => decision);
  const step = (event: { seq: number; at: number }, what: TokenStep["what"], detail?: string | null): TokenStep => ({
    seq: event.seq,
    at: event.at,
    what,
    detail,
    faults: faultsOf.get(event.seq) ?? [],
  });

  return tokens.map((token) => {
    const { approvals, decisions, deliveries, revocations } = eventsOfToken(db, gate, token);
    const steps = [
      ...approvals.map((approval) => step(approval, "approved")),
      ...revocations.map((revocation) => step(revocation, "revoked")),
      ...decisions.flatMap((decision) => {
        if (decision.scope === "dry_run") return step(decision, "dry_run");
        if (decision.decision === "refuse") return step(decision, "refused", decision.reason);
        const seen = (sendsOf.get(decision.seq) ?? []).map((send) => step(send, "seen_leaving"));
        return [step(decision, "allowed"), ...seen];
      }),
      ...deliveries.map((delivery) => step(delivery, "delivery", delivery.outcome)),
    ].sort((a, b) => latestTime(a) - latestTime(b));
    const expires = approvals.at(-1)?.expires ?? Infinity;
    const hasEnded = steps.some(({ what }) => what === "allowed" || what === "revoked");
    return { token, steps, lapsed: expires < now && !hasEnded ? expires : null };
  });
}

/** A mail's Date has whole seconds, so it can read as earlier than the decision that let it go. */
function latestTime({ what, at }: TokenStep): number {
  return what === "seen_leaving" && at % 1000 === 0 ? at + 999 : at;
}

function eventsOfToken(db: Db, gate: string, token: string) {
  const approved = and(eq(gateApprovals.gate, gate), eq(gateApprovals.tokenId, token));
  const presented = and(eq(gateDecisions.gate, gate), eq(gateDecisions.tokenId, token));
  const ofType = prepared<{ seq: number; at: number; outcome: string }>(
    db,
    "SELECT seq, at, outcome FROM events INDEXED BY events_by_token WHERE token_id = ? AND gate = ? AND type = ?",
  );
  return {
    approvals: db.select().from(gateApprovals).where(approved).orderBy(gateApprovals.at).all(),
    decisions: db.select().from(gateDecisions).where(presented).all(),
    deliveries: ofType.all(token, gate, deliveryEvent.name),
    revocations: ofType.all(token, gate, revocationEvent.name),
  };
}

/** A blind gate's allows are at fault only as a run. */
function isAboutTokens(kind: string): boolean {
  return kind !== "blind_gate";
}
