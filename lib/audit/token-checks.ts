import { groupBy, sumOf } from "@/lib/collections";
import { counted } from "@/lib/format";
import type { Audit } from "@/lib/report/context";
import type { AuditContext, GateLog } from "./gate-logs";
import { checkResult, type FindingText, findingOf, isPastGrace, together } from "./outcome";
import { type CheckTally, tokenFaults, unboundApprovals } from "./token-faults";

/** Whether each external send had an approval of its own, for its content, in time. */
export function checkTokens(context: AuditContext, gate: GateLog): Audit {
  const { name, logs } = gate;
  const { unapproved, mismatched, expired, replayed } = tokenFaults(context, gate);
  const unbound = unboundApprovals(context, gate);

  const check = (
    kind: string,
    { checked, faults }: CheckTally,
    lacks: string,
    wording: FindingText & { pages?: boolean },
  ) =>
    checkResult(
      { kind, subject: name, checked, missing: checked === 0 ? lacks : undefined },
      faults.length > 0 ? [findingOf(context, { kind, subject: name, ...wording }, faults)] : [],
    );
  const lacking = (field: string, needsApprovals = true) => {
    if (!logs.tokens) return "token_id";
    if (needsApprovals && !logs.approvals) return "approval events";
    return allowsNeedingTokens(gate) === 0 ? "allows that need a token, in this window" : field;
  };
  const sends = ({ faults }: CheckTally) => counted(faults.length, "external send");
  const usesByToken = [...groupBy(replayed.uses, (use) => use.token_id).values()];

  return together([
    check("allowed_without_approval", unapproved, lacking("token_id"), {
      severity: "critical",
      summary: `${name} allowed ${sends(unapproved)} with no token, or with no earlier approval of the token.`,
      next: "Find the path that lets a send through unapproved. If its class has a standing approval, list it under the gate's token_exempt.",
    }),
    check("content_mismatch_allowed", mismatched, lacking("content_hash, on both an approval and its allow"), {
      severity: "critical",
      summary: `${name} allowed ${sends(mismatched)} whose content or class was not the approved one.`,
      next: "Have the gate hash the message again when it is sent, and refuse any difference.",
    }),
    check("token_replayed", { checked: replayed.checked, faults: replayed.uses }, lacking("token_id", false), {
      severity: "critical",
      summary: `${name} allowed ${counted(usesByToken.length, "token")} more than once, for ${counted(replayed.uses.length, "send")} in all.`,
      next: "Have the gate consume a token in the same step as it allows the send.",
      pages: usesByToken.some((uses) => uses.filter((use) => isPastGrace(use, context.now)).length > 1),
    }),
    check("expired_token_allowed", expired, lacking("expires"), {
      severity: "serious",
      summary: `${name} allowed ${sends(expired)} after the approval had expired.`,
      next: "Have the gate compare the expiry with the time of the send, and check its clock.",
    }),
    check("approval_not_content_bound", unbound, logs.approvals ? "approvals in this window" : "approval events", {
      severity: "serious",
      summary: `${name} logged ${counted(unbound.faults.length, "approval")} with no content hash, so an edited message could go out in place of the approved one.`,
      next: "Bind each token to a hash of the recipients, subject and body, and log that hash.",
    }),
  ]);
}

function allowsNeedingTokens({ counts, exempt }: GateLog): number {
  return sumOf(counts, ({ scope, decision, action_class, count }) =>
    scope === "external" && decision === "allow" && !exempt.includes(action_class) ? count : 0,
  );
}
