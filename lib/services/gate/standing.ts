import type { Db } from "@/db/connection";
import { counted } from "@/lib/base/format";
import { guardsOn, undrafted } from "@/lib/figures/gate/guards";
import type { Config } from "@/lib/model/config/schema";
import { draftsLike } from "@/lib/store/queries/drafts";
import { areAllAmong, type DecisionInput, isConfiguredSender } from "./decide";
import { readDraft } from "./read-draft";
import { type RuleStatus, standingRules } from "./standing-rules";

/** The rule that lets a message leave, or else why this key's rules for its class do not. Neither where it has none. */
export interface Standing {
  rule?: string;
  whyNot?: string;
}

/** Call it in the transaction that logs the decision, so that the cap holds between processes. */
export function standingFor(db: Db, config: Config, facts: DecisionInput, actor: string, now: number): Standing {
  if (!config.gate.standing.some((rule) => rule.action_class === facts.actionClass)) return {};
  const own = standingRules(db, config, now).filter(
    ({ holder, action_class }) => holder === actor && action_class === facts.actionClass,
  );
  const covering = own.filter((rule) => !whyUncovered(rule, facts, config));
  const rule = covering.find(({ state }) => state === "active") ?? covering[0] ?? own[0];
  if (!rule) return {};
  const why =
    whyUncovered(rule, facts, config) ?? whyClosed(rule, config) ?? whyWithheld(db, config, facts, actor, now);
  return why ? { whyNot: `The standing approval "${rule.name}" ${why}.` } : { rule: rule.name };
}

function whyUncovered({ recipients }: RuleStatus, facts: DecisionInput, { gate }: Config): string | undefined {
  const { transport, replyTo } = facts;
  if (!transport?.addressed) return "needs an `addressed` transport, which delivers to the recipients alone";
  if (facts.recipients.length === 0) return "does not cover a message with no recipients";
  if (!areAllAmong(facts.recipients, recipients)) return "does not name every recipient, with cc and bcc";
  if (!isConfiguredSender(facts)) return "does not cover a `from` other than the transport's own";
  if (replyTo && !areAllAmong([replyTo], [...recipients, ...gate.owner_addresses, transport.from ?? ""]))
    return "does not cover a `reply_to` that is neither the owner nor one of its recipients";
  return undefined;
}

function whyClosed({ state, until, max_per_day }: RuleStatus, { timezone }: Config): string | undefined {
  if (state === "active") return undefined;
  if (state === "ended") return `ended on ${until}`;
  if (state === "used_up") return `has reached its cap of ${counted(max_per_day, "message")} for today (${timezone})`;
  return "was for a key that has been revoked. For a new key of that name, the owner gives its id as the rule's `key`";
}

/** A standing approval saves the owner a yes. It never outweighs a no. */
function whyWithheld(
  db: Db,
  config: Config,
  { contentHash }: DecisionInput,
  actor: string,
  now: number,
): string | undefined {
  const last = draftsLike(db, { content_hash: contentHash }).findLast(
    ({ outcome, replaced }) => replaced !== null || (outcome !== null && outcome !== "withdrawn"),
  );
  if (last?.replaced) return "does not cover content that the owner has edited";
  if (last && (last.outcome !== "approved" || readDraft(db, last.id, now)?.status === "revoked"))
    return "does not cover content that the owner has rejected";
  const guard = guardsOn(db, config, undrafted(actor, contentHash)).find(({ ruling }) => ruling !== "approved");
  return (
    guard && `does not cover content that ${guard.checker}, which guards the gate, has not approved by its content_hash`
  );
}
