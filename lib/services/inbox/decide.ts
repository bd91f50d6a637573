import { type Db, inTransaction } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import type { Reveal } from "@/lib/model/canary/planted";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { messageHash, messageText } from "@/lib/model/message/message";
import { revealInboxCanary } from "@/lib/services/canaries/reveal/inbox";
import type { Approval, DraftState, DraftStatus, GateAnswer, Rejection } from "@/lib/services/gate/api";
import { closeDraft } from "@/lib/services/gate/drafts";
import { grantOfDraft, mintGrant, revokeGrant } from "@/lib/services/gate/grants";
import { laterThan } from "@/lib/services/gate/later-than";
import { type Draft, requireDraft, stateOf } from "@/lib/services/gate/read-draft";
import { carryOut, decideSend, type LoggedDecision } from "@/lib/services/gate/release";
import { record } from "@/lib/store/ledger/append";
import type { Store } from "@/lib/store/store";

/** The checker of every draft, whichever of the owner's keys or logins decided it. */
const OWNER = "owner";

export interface Reviewed extends DraftState {
  /** Set where the draft was planted. */
  reveal?: Reveal;
  /** The gate's answer, where the owner asked to send it. */
  sent?: GateAnswer;
}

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
    const draft = draftAsRead(db, id, given, now, ["pending"]);
    if (!draft.message) throw new UserError("This draft's text was erased, so it cannot be approved.", 409);
    const at = laterThan(now, draft.at);
    const reveal = recordVerdict(db, draft, "approve", given, by, at);
    if (reveal) return { reveal };
    mintGrant(db, draft, by, at, token_ttl);
    return { ruling: given.send ? decideDraftSend(store, draft, by, at) : undefined };
  });
  const sent = ruling && (await carryOut(store, ruling));
  return { ...stateOf(requireDraft(db, id, now)), reveal, sent };
}

/** Rejects a waiting draft, or takes back the approval of one whose token is unspent. */
export function rejectDraft({ db }: Store, id: string, given: Rejection, by: string, now: number): Reviewed {
  return inTransaction(db, () => {
    const draft = draftAsRead(db, id, given, now, ["pending", "approved"]);
    const grant = grantOfDraft(db, id);
    if (grant) {
      revokeGrant(db, grant, { by, reason: given.reason }, laterThan(now, grant.minted));
      return stateOf(requireDraft(db, id, now));
    }
    // Clearing away an erased draft is no judgement of its maker.
    if (!draft.message) closeDraft(db, id, "withdrawn", now, { by });
    const reveal = draft.message ? recordVerdict(db, draft, "reject", given, by, laterThan(now, draft.at)) : undefined;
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
  return decideSend(
    store,
    "send",
    { ...message, action_class, token: grantOfDraft(store.db, proposal)?.token },
    by,
    now,
  );
}

function draftAsRead(db: Db, id: string, { content_hash }: Rejection, now: number, statuses: DraftStatus[]): Draft {
  const draft = requireDraft(db, id, now);
  if (!statuses.includes(draft.status))
    throw new UserError(`This draft is no longer waiting: it is ${draft.status}.`, 409);
  const hashes = [content_hash, draft.message && messageHash(draft.message)];
  if (content_hash && hashes.some((hash) => hash && hash !== draft.content_hash)) {
    throw new UserError("That content_hash is not this draft's. Read the draft again.", 409);
  }
  return draft;
}

/** Each decision is also a verdict, so the owner has a floor like any other checker. */
function recordVerdict(
  db: Db,
  { proposal, actor, content_hash, message }: Draft,
  verdict: "approve" | "reject",
  { content_hash: reviewed_hash, latency_ms, reason: written }: Rejection,
  by: string,
  now: number,
): Reveal | undefined {
  const reason = written || undefined;
  closeDraft(db, proposal, verdict === "approve" ? "approved" : "rejected", now, { by, reason });
  const data = { maker: actor, checker: OWNER, verdict, proposal, content_hash, reviewed_hash, latency_ms };
  record(db, verdictEvent.create(now, data, { reason, content: message ? messageText(message) : undefined }), by);
  return revealInboxCanary(db, { proposal, verdict, reason }, now) ?? undefined;
}
