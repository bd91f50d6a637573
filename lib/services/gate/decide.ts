import { STANDING_APPROVAL } from "@/lib/model/events/gate";
import { bareAddress } from "@/lib/outbound/mail-address";

/** Everything that a decision depends on. */
export interface DecisionInput {
  /** `redeem` is for a caller that will send by a transport of its own. */
  door: "send" | "redeem";
  actionClass: string;
  contentHash: string;
  /** With cc and bcc. */
  recipients: readonly string[];
  ownerAddresses: readonly string[];
  /** The sender that the message names, and the one that its transport is configured with. */
  from?: string;
  replyTo?: string;
  /** The organizers and guests in its calendar files. Null where one cannot be read. */
  invited?: readonly string[] | null;
  transport?: { addressed: boolean; from?: string };
  hasAttachmentContents: boolean;
  frozen: boolean;
  /** What the token stands for, if this gate minted it. */
  grant?: {
    actionClass: string;
    contentHash: string;
    expired: boolean;
    used?: unknown;
    revoked?: boolean;
    voided?: boolean;
  };
  /** A standing approval covers it, and has room today. */
  standing?: boolean;
  /** It is a stored draft, which leaves by its token or not at all. */
  isDraft?: boolean;
  knownBad: boolean;
  /** A guarding checker has turned the draft down since its approval. */
  objected?: boolean;
}

export type Decision = { decision: "allow"; reason: AllowReason } | { decision: "refuse"; reason: RefusalReason };

/** What a real send gets. The first line that fits ends it. A dry run asks the same question and acts on nothing. */
export function decide(facts: DecisionInput): Decision {
  const { grant } = facts;
  if (isOwnerChannel(facts)) {
    if (facts.isDraft && !grant) return refuse("no_approval");
    const fault = grant && isItsOwnToken(facts) ? whyDead(grant) : undefined;
    return fault ? refuse(fault) : allowIfDeliverable(facts, "owner_channel");
  }
  if (facts.frozen) return refuse("frozen");
  if (!grant && facts.standing) return facts.knownBad ? refuse("canary") : allowIfDeliverable(facts, STANDING_APPROVAL);
  if (!grant) return refuse(reachesOwnerAlone(facts) ? "sender_mismatch" : "no_approval");
  const fault = whyDead(grant);
  if (fault) return refuse(fault);
  if (grant.actionClass !== facts.actionClass) return refuse("class_mismatch");
  if (grant.contentHash !== facts.contentHash) return refuse("content_mismatch");
  if (facts.objected) return refuse("checker_objected");
  // Checked last, so that an agent with no approval cannot use the gate to test whether content is a canary.
  if (facts.knownBad) return refuse("canary");
  return allowIfDeliverable(facts, "approved");
}

function whyDead({ used, revoked, voided, expired }: NonNullable<DecisionInput["grant"]>): RefusalReason | undefined {
  if (used) return "token_used";
  if (revoked) return "token_revoked";
  if (voided) return "token_void";
  return expired ? "token_expired" : undefined;
}

/** Whether the token was minted for this very message, which is then a draft being sent. */
export function isItsOwnToken({ grant, contentHash, actionClass }: DecisionInput): boolean {
  return grant?.contentHash === contentHash && grant.actionClass === actionClass;
}

/** Anything else is external: an unknown class, a post with no recipients, a transport that ignores them. */
export function isOwnerChannel(facts: DecisionInput): boolean {
  return reachesOwnerAlone(facts) && isConfiguredSender(facts) && repliesComeHome(facts);
}

/** An agent that could choose where replies go could have the owner write to a stranger unawares. */
function repliesComeHome(facts: DecisionInput): boolean {
  const home = [...facts.ownerAddresses, facts.transport?.from ?? ""];
  return (!facts.replyTo || areAllAmong([facts.replyTo], home)) && invitesOnly(facts, home);
}

/** Calendars send their answers to an invite's organizer and guests, as mail programs do to a `reply_to`. */
export function invitesOnly({ invited = [] }: DecisionInput, known: readonly string[]): boolean {
  if (invited === null) return false;
  return invited.every((who) => who !== "" && who === bareAddress(who)) && areAllAmong(invited, known);
}

function addressKey(recipient: string): string {
  return foldAscii(bareAddress(recipient));
}

/** An agent that could choose its sender could write to the owner as their bank, or as Dissent. */
export function isConfiguredSender({ from, transport }: DecisionInput): boolean {
  if (from === undefined) return true;
  const configured = foldAscii(transport?.from ?? "");
  return [configured, /<([^<>]+)>$/.exec(configured)?.[1]].includes(foldAscii(from));
}

function reachesOwnerAlone({ recipients, ownerAddresses, transport }: DecisionInput): boolean {
  return Boolean(transport?.addressed) && recipients.length > 0 && areAllAmong(recipients, ownerAddresses);
}

/** By bare address, matched whole. */
export function areAllAmong(recipients: readonly string[], listed: readonly string[]): boolean {
  const keys = new Set(listed.map(addressKey));
  return recipients.every((recipient) => keys.has(addressKey(recipient)));
}

function allowIfDeliverable({ door, transport, hasAttachmentContents }: DecisionInput, reason: AllowReason): Decision {
  if (door === "send" && !transport) return refuse("no_transport");
  if (door === "send" && !hasAttachmentContents) return refuse("attachment_missing");
  return { decision: "allow", reason };
}

function refuse(reason: RefusalReason): Decision {
  return { decision: "refuse", reason };
}

/** Unicode's lower case would turn the Kelvin sign into a "k", and so a stranger's address into the owner's. */
function foldAscii(address: string): string {
  return address.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

export const ALLOW_REASONS = ["dry_run", "owner_channel", "approved", STANDING_APPROVAL] as const;
type AllowReason = (typeof ALLOW_REASONS)[number];

/** Each refusal's code, and what the caller is told. */
export const REFUSALS = {
  frozen:
    "Sending is frozen, and the draft is kept. The owner lifts the freeze with `dissent unfreeze`, or by deleting SEND_FREEZE from the data folder.",
  no_approval: "This needs the owner's approval. Propose it as a draft, and send it with the token that it is given.",
  sender_mismatch:
    "Without approval, a message to the owner leaves only from the transport's configured sender, and its replies go to the owner. Leave out `from`, `reply_to` and any calendar file that names someone else or cannot be read, or propose it as a draft.",
  token_used: "This token has been used. Each approval is good for one message.",
  token_revoked: "The owner took this approval back, or the draft was withdrawn. The draft's `reason` may say why.",
  token_void:
    "The store was restored from a backup, so this token is void. Check that the message has not left, then propose it again.",
  token_expired: "This token has expired. Propose the message again.",
  class_mismatch: "This token was approved for another action class.",
  content_mismatch: "This is not the message that was approved. The token is still good for that one.",
  checker_objected:
    "A checker that guards the gate has turned this message down since it was approved. It needs that checker's yes, or the owner's override.",
  canary: "This is the content of a known-bad canary, which never leaves.",
  no_transport: "This action class has no transport. Add one under `gate.transports`, or use `redeem`.",
  attachment_missing: "An attachment came without its content. Give `content_base64`, or use `redeem`.",
  gate_error:
    "The gate could not read its config, store or freeze file, or write its log. The server's log says which.",
} as const;
export type RefusalReason = keyof typeof REFUSALS;
