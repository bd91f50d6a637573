import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { groupBy, pushTo } from "@/lib/base/collections";
import { instantsOf } from "@/lib/base/window";
import type { FindingKind } from "@/lib/model/catalogue/findings";
import { deliveryEvent, revocationEvent } from "@/lib/model/events/drafts";
import type { DecisionScope } from "@/lib/model/events/gate";
import type { GateAudit } from "./audit";
import type { AuditContext } from "./gate-logs";

export interface TokenStep {
  seq: number;
  at: number;
  what: "approved" | "revoked" | "allowed" | "refused" | "dry_run" | "delivery" | "seen_leaving";
  /** A refusal's reason, or a delivery's outcome. */
  detail?: string | null;
  /** The kinds of finding that name this event. */
  faults: FindingKind[];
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
  const source = `SELECT token_id FROM (
      SELECT seq, at, token_id FROM gate_approvals WHERE gate = @gate AND at >= @start AND at < @end
      UNION ALL SELECT seq, at, token_id FROM gate_decisions INDEXED BY gate_decisions_in_time
      WHERE gate = @gate AND scope = 'external' AND decision IN ('allow', 'refuse') AND at >= @start AND at < @end)
    WHERE token_id IS NOT NULL GROUP BY token_id
    ORDER BY max(seq IN (SELECT value FROM json_each(@atFault))) DESC, max(at) DESC, token_id`;
  const bounds = { gate, atFault: JSON.stringify(atFault), ...instantsOf(window, config.timezone) };
  return query<string>(db, source).pluck().all(bounds);
}

/** What became of each token, from its approval to the message's leaving. */
export function tokenLives({ db, clock }: AuditContext, audit: GateAudit, gate: string, tokens: string[]): TokenLife[] {
  const faultsOf = new Map<number, FindingKind[]>();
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
    return { token, steps, lapsed: clock.hasPassed(0, expires) && !hasEnded ? expires : null };
  });
}

/** A mail's Date has whole seconds, so it can read as earlier than the decision that let it go. */
function latestTime({ what, at }: TokenStep): number {
  return what === "seen_leaving" && at % 1000 === 0 ? at + 999 : at;
}

function eventsOfToken(db: Db, gate: string, token: string) {
  const approvals = query<{ seq: number; at: number; expires: number | null }>(
    db,
    "SELECT seq, at, expires FROM gate_approvals WHERE gate = ? AND token_id = ? ORDER BY at",
  );
  const decisions = query<{ seq: number; at: number; scope: DecisionScope; decision: string; reason: string }>(
    db,
    "SELECT seq, at, scope, decision, reason FROM gate_decisions WHERE gate = ? AND token_id = ?",
  );
  const ofType = query<{ seq: number; at: number; outcome: string }>(
    db,
    "SELECT seq, at, outcome FROM events INDEXED BY events_by_token WHERE token_id = ? AND gate = ? AND type = ?",
  );
  return {
    approvals: approvals.all(gate, token),
    decisions: decisions.all(gate, token),
    deliveries: ofType.all(token, gate, deliveryEvent.name),
    revocations: ofType.all(token, gate, revocationEvent.name),
  };
}

/** blind_gate is about the whole run of allows, so no single token is marked. */
function isAboutTokens(kind: FindingKind): boolean {
  return kind !== "blind_gate";
}
