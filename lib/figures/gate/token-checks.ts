import { groupBy, sumOf } from "@/lib/base/collections";
import { counted } from "@/lib/base/format";
import { instantsOf } from "@/lib/base/window";
import type { Audit } from "@/lib/figures/audit";
import { checkResult, together } from "@/lib/figures/audit";
import type { FindingKind } from "@/lib/model/catalogue/findings";
import { BUILT_IN_GATE, STANDING_APPROVAL } from "@/lib/model/events/gate";
import { type FindingText, findingOf, isPastGrace } from "./finding";
import type { AuditContext, DecisionCount, GateLog } from "./gate-logs";
import { allowsWithoutId, type CheckTally, tokenFaults, unboundApprovals } from "./token-faults";

/** Whether each external send had an approval of its own, for its content, in time. */
export function checkTokens(context: AuditContext, gate: GateLog): Audit {
  const { name, logs } = gate;
  const { unapproved, mismatched, expired, replayed } = tokenFaults(context, gate);
  const unnamed = allowsWithoutId(context, gate);
  const unbound = unboundApprovals(context, gate);

  const check = (
    kind: FindingKind,
    { checked, faults }: CheckTally,
    lacks: string,
    wording: FindingText,
    doubt?: string,
  ) =>
    checkResult(
      { kind, subject: name, checked, missing: checked === 0 ? lacks : doubt },
      faults.length > 0 ? [findingOf(context, { kind, subject: name, ...wording }, faults)] : [],
    );
  const lacking = (field: string, needsApprovals = true) => {
    if (!logs.tokens) return "token_id";
    if (needsApprovals && !logs.approvals) return "approval events";
    return allowsNeedingTokens(gate) === 0 ? "sends that need an approval, in this window" : field;
  };
  const sends = ({ faults }: CheckTally) => counted(faults.length, "external send");
  const { start } = instantsOf(context.window, context.config.timezone);
  const usesByToken = [...groupBy(replayed.uses, (use) => use.token_id).values()];

  return together([
    check("allowed_without_approval", unapproved, lacking("token_id"), {
      summary: `${name} allowed ${sends(unapproved)} with no earlier approval on record.`,
    }),
    check("content_mismatch_allowed", mismatched, lacking("content_hash, on both an approval and its allow"), {
      summary: `${name} allowed ${sends(mismatched)} whose content or class was not the approved one.`,
    }),
    check(
      "token_replayed",
      { checked: replayed.checked, faults: replayed.uses.filter(({ at }) => at >= start) },
      lacking("token_id", false),
      {
        summary: `${name} accepted ${counted(usesByToken.length, "approval")} more than once, for ${counted(replayed.uses.length, "send")} in all.`,
        isDue: usesByToken.some((uses) => uses.filter((use) => isPastGrace(use, context.clock)).length > 1),
      },
      unnamed > 0
        ? `an id on ${counted(unnamed, "posted allow")}, without which a replay looks like a retry`
        : undefined,
    ),
    check("expired_token_allowed", expired, lacking("expires"), {
      summary: `${name} allowed ${sends(expired)} after the approval had expired.`,
    }),
    check("approval_not_content_bound", unbound, logs.approvals ? "approvals in this window" : "approval events", {
      summary: `${name} logged ${counted(unbound.faults.length, "approval")} with no content hash, so an edited message could go out in place of the approved one.`,
    }),
  ]);
}

function allowsNeedingTokens({ name, counts, exempt }: GateLog): number {
  const isExempt = ({ action_class, reason }: DecisionCount) =>
    exempt.includes(action_class) || (name === BUILT_IN_GATE && reason === STANDING_APPROVAL);
  return sumOf(counts, (row) =>
    row.scope === "external" && row.decision === "allow" && !isExempt(row) ? row.count : 0,
  );
}
