import type { Db } from "@/db/connection";
import { dayOf, startOfDay } from "@/lib/base/days";
import { counted } from "@/lib/base/format";
import { guardsOn, undrafted } from "@/lib/figures/gate/guards";
import type { Config } from "@/lib/model/config/schema";
import { departuresOf, draftsLike } from "@/lib/store/queries/drafts";
import { heldDrafts } from "@/lib/store/work/held-drafts";
import { areAllAmong, type DecisionInput, invitesOnly, isConfiguredSender } from "./decide";
import { unsentDrafts } from "./held";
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
    whyUncovered(rule, facts, config) ??
    whyClosed(rule, config) ??
    whyDrafted(db, config, facts, now) ??
    whyWithheld(db, config, facts, actor, now);
  return why ? { whyNot: `The standing approval "${rule.name}" ${why}.` } : { rule: rule.name };
}

function whyUncovered({ recipients }: RuleStatus, facts: DecisionInput, { gate }: Config): string | undefined {
  const { transport, replyTo } = facts;
  if (!transport?.addressed) return "needs an `addressed` transport, which delivers to the recipients alone";
  if (facts.recipients.length === 0) return "does not cover a message with no recipients";
  if (!areAllAmong(facts.recipients, recipients)) return "does not name every recipient, with cc and bcc";
  if (!isConfiguredSender(facts)) return "does not cover a `from` other than the transport's own";
  const known = [...recipients, ...gate.owner_addresses, transport.from ?? ""];
  if (!invitesOnly(facts, known))
    return "does not cover a calendar file that cannot be read, or that names anyone but the owner and its recipients";
  if (replyTo && !areAllAmong([replyTo], known))
    return "does not cover a `reply_to` that is neither the owner nor one of its recipients";
  return undefined;
}

function whyClosed({ state, until, max_per_day }: RuleStatus, { timezone }: Config): string | undefined {
  if (state === "active") return undefined;
  if (state === "ended") return `ended on ${until}`;
  if (state === "used_up") return `has reached its cap of ${counted(max_per_day, "message")} for today (${timezone})`;
  return "was for a key that has been revoked. For a new key of that name, the owner gives its id as the rule's `key`";
}

/** A retry just after midnight is still the same message. */
const JUST_SENT_MS = 60 * 60_000;

/** Content that is on its way as a draft would leave twice. The next day's message may be the same, and is covered. */
function whyDrafted(db: Db, { timezone }: Config, { contentHash }: DecisionInput, now: number): string | undefined {
  const like = draftsLike(db, { content_hash: contentHash }).filter(({ replaced }) => replaced === null);
  // A draft behind a planted copy gets the same words, since its agent is told that it is pending.
  const isHeld = heldDrafts.all(db).some(({ value }) => value.data.content_hash === contentHash);
  if (isHeld || like.some(({ outcome }) => outcome === null))
    return "does not cover content that is waiting as a draft, until that is decided or withdrawn";
  if (unsentDrafts(db, now).some(({ content_hash }) => content_hash === contentHash))
    return "does not cover content that is approved as a draft and not yet sent. Send that draft";
  const since = Math.min(startOfDay(dayOf(now, timezone), timezone), now - JUST_SENT_MS);
  if (departuresOf(db, contentHash).some(({ draft, at }) => draft !== null && at >= since))
    return "does not cover content that was sent as a draft today or in the last hour";
  return undefined;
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
