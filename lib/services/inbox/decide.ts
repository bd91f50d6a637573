import { type Db, inTransaction } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import type { Reveal } from "@/lib/model/canary/planted";
import { INBOX_CHECKER, overrideEvent } from "@/lib/model/events/drafts";
import { BUILT_IN_GATE } from "@/lib/model/events/gate";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { messageHash, messageText } from "@/lib/model/message/message";
import { revealInboxCanary } from "@/lib/services/canaries/reveal/inbox";
import type { Approval, DraftState, DraftStatus, GateAnswer, Rejection } from "@/lib/services/gate/api";
import { closeDraft } from "@/lib/services/gate/drafts";
import { grantOfDraft, mintGrant, revokeGrant } from "@/lib/services/gate/grants";
import { expiredInFreeze, mayApproveAgain } from "@/lib/services/gate/held";
import { laterThan } from "@/lib/services/gate/later-than";
import { type Draft, requireDraft, stateOf } from "@/lib/services/gate/read-draft";
import { carryOut, decideSend, type LoggedDecision } from "@/lib/services/gate/release";
import { record } from "@/lib/store/ledger/append";
import type { Store } from "@/lib/store/store";
import { draftContext, guardSentence, unmetGuards } from "./context";

export interface Reviewed extends DraftState {
  /** Set where the draft was planted. */
  reveal?: Reveal;
  /** The gate's answer, where the owner asked to send it. */
  sent?: GateAnswer;
}

/** Approves a waiting draft, or gives a new token to one that a freeze or a checker's late no has held back. */
export async function approveDraft(
  store: Store,
  id: string,
  given: Approval,
  by: string,
  now: number,
): Promise<Reviewed> {
  const { db } = store;
  const { token_ttl } = store.config().gate;
  // One transaction, so that a polling agent is never handed a token that the owner is about to spend.
  const { reveal, ruling } = inTransaction(db, () => {
    const again: DraftStatus[] = mayApproveAgain(store, id, now) ? ["approved", "expired"] : [];
    const draft = draftAsRead(db, id, given, now, ["pending", ...again]);
    if (!draft.message) throw new UserError("This draft's text was erased, so it cannot be approved.", 409);
    const override = requireGuards(store, draft, given);
    const at = laterThan(now, draft.at, draft.edited?.at, grantOfDraft(db, id)?.minted);
    const reveal = draft.status === "pending" ? closeWithVerdict(db, draft, "approve", given, by, at) : undefined;
    if (reveal) return { reveal };
    const { tokenId: token_id } = mintGrant(db, draft, by, at, token_ttl);
    if (override) {
      const { reason, ...overridden } = override;
      const data = { gate: BUILT_IN_GATE, proposal: id, token_id, content_hash: draft.content_hash, ...overridden, by };
      record(db, overrideEvent.create(at, data, { reason }), by);
    }
    return { ruling: given.send ? decideDraftSend(store, draft, by, at) : undefined };
  });
  const sent = ruling && (await carryOut(store, ruling));
  return { ...stateOf(requireDraft(db, id, now)), reveal, sent };
}

/** Throws unless every guard has approved or the owner says why not to wait. Gives the override, where one is needed. */
function requireGuards(store: Store, draft: Draft, { override, reason: written, objections: shown }: Approval) {
  const unmet = unmetGuards(draftContext(store, draft));
  if (unmet.length === 0) return undefined;
  const reason = override === true ? written : override;
  const unread = unmet.filter(({ objections }) => shown && objections.some((seq) => !shown.includes(seq)));
  if (unread.length > 0) {
    const who = unread.map(({ checker }) => checker).join(" and ");
    throw new UserError(`A no from ${who} has arrived since you read this draft. Read it, and decide again.`, 409);
  }
  const objections = unmet.flatMap((guard) => guard.objections);
  if (reason) return { checkers: unmet.map(({ checker }) => checker), objections, reason };
  if (override !== undefined && override !== false) throw new UserError("An override needs a reason.");
  const next = "Wait for a yes that names this content_hash, or give `override` with your reason.";
  throw new UserError(`${unmet.map(guardSentence).join(" ")} ${next}`, 409);
}

/** Rejects a waiting draft, or takes back the approval of one whose token is unspent. */
export function rejectDraft({ db }: Store, id: string, given: Rejection, by: string, now: number): Reviewed {
  return inTransaction(db, () => {
    const held: DraftStatus[] = expiredInFreeze(db, id, now) ? ["expired"] : [];
    const draft = draftAsRead(db, id, given, now, ["pending", "approved", ...held]);
    const grant = grantOfDraft(db, id);
    if (grant) {
      revokeGrant(db, grant, { by, reason: given.reason }, laterThan(now, grant.minted));
      return stateOf(requireDraft(db, id, now));
    }
    // Clearing away an erased draft is no judgement of its maker.
    if (!draft.message) closeDraft(db, id, "withdrawn", now, { by });
    const at = laterThan(now, draft.at, draft.edited?.at);
    const reveal = draft.message ? closeWithVerdict(db, draft, "reject", given, by, at) : undefined;
    return { ...stateOf(requireDraft(db, id, now)), reveal };
  });
}

/** Sends an approved draft with its own token, as when a freeze held it back. */
export async function sendDraft(store: Store, id: string, by: string, now: number): Promise<Reviewed> {
  const sent = await carryOut(store, decideDraftSend(store, requireDraft(store.db, id, now), by, now));
  return { ...stateOf(requireDraft(store.db, id, now)), sent };
}

function decideDraftSend(
  store: Store,
  { proposal, action_class, message }: Draft,
  by: string,
  now: number,
): LoggedDecision {
  if (!message) throw new UserError("This draft's text was erased, so it cannot be sent.", 409);
  const token = grantOfDraft(store.db, proposal)?.token;
  return decideSend(store, "send", { ...message, action_class, token, isDraft: true }, by, now);
}

/** The draft, if it is still as the owner saw it. */
export function draftAsRead(
  db: Db,
  id: string,
  { content_hash }: Rejection,
  now: number,
  statuses: DraftStatus[],
): Draft {
  const draft = requireDraft(db, id, now);
  if (!statuses.includes(draft.status))
    throw new UserError(`This draft is no longer waiting: it is ${draft.status}.`, 409);
  const hashes = [content_hash, draft.message && messageHash(draft.message)];
  if (content_hash && hashes.some((hash) => hash && hash !== draft.content_hash)) {
    const why = draft.edited ? ", which has been edited" : "";
    throw new UserError(`That content_hash is not this draft's${why}. Read the draft again.`, 409);
  }
  return draft;
}

function closeWithVerdict(
  db: Db,
  draft: Draft,
  verdict: "approve" | "reject",
  given: Rejection,
  by: string,
  now: number,
): Reveal | undefined {
  closeDraft(db, draft.proposal, verdict === "approve" ? "approved" : "rejected", now, { by, reason: given.reason });
  recordVerdict(db, draft, verdict, given, by, now);
  return (
    revealInboxCanary(db, { proposal: draft.proposal, verdict, reason: given.reason || undefined }, now) ?? undefined
  );
}

/**
 * The owner's first word on a draft is also a verdict, so the owner has a floor like any other checker. What they decide
 * after an edit is about their own text, and is no judgement of the maker.
 */
export function recordVerdict(
  db: Db,
  { proposal, actor, content_hash, message, edited }: Draft,
  verdict: "approve" | "reject" | "revise",
  { content_hash: reviewed_hash, latency_ms, reason: written }: Rejection,
  by: string,
  now: number,
): void {
  const reason = written || undefined;
  const data = { maker: actor, checker: INBOX_CHECKER, verdict, proposal, content_hash, reviewed_hash, latency_ms };
  const content = message ? messageText(message) : undefined;
  if (!edited) record(db, verdictEvent.create(now, data, { reason, content }), by);
}
