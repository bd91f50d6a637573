import type { Db } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import {
  type DraftOutcome,
  deliveryEvent,
  draftClosedEvent,
  draftEditedEvent,
  draftEvent,
  revocationEvent,
} from "@/lib/model/events/drafts";
import type { Message } from "@/lib/model/message/message";
import type { DeliveryOutcome } from "@/lib/outbound/delivery";
import type { DraftFacts } from "@/lib/store/queries/drafts";
import { draftEventsOf, draftFacts, lastClosedDrafts, overrideOfToken } from "@/lib/store/queries/drafts";
import { readEvents } from "@/lib/store/queries/events";
import { isFromBackup } from "@/lib/store/queries/restores";
import type { Grant } from "@/lib/store/work/grants";
import type { DraftState, DraftStatus } from "./api";
import { grantOfDraft, hasExpired } from "./grants";

export interface Draft extends DraftFacts {
  status: DraftStatus;
  /** With the owner's latest edit. Null once erased. */
  message: Message | null;
  /** What its author wrote to the owner. It is no part of the message. */
  note?: string;
  edited?: { at: number; by: string; reason?: string; original: Message | null };
  /** Set where its approval overrode these checkers. */
  override?: { checkers: string[]; by: string; reason?: string };
  closed?: { seq: number; at: number; by?: string; reason?: string };
  revoked?: Draft["closed"];
  /** When its token expires. */
  expires?: number;
  /** What the transport said, if anything went wrong. */
  detail?: string;
  /** It waits in a restored backup, so it may have been decided and sent already. */
  restored?: true;
}

/** A draft and what became of it. It holds no token, so pages may show it. */
export function readDraft(db: Db, id: string, now: number): Draft | undefined {
  const row = draftEventsOf(db, id);
  const [draft] = row ? readEvents(db, draftEvent, { seq: row.seq }) : [];
  const facts = draftFacts(db, id);
  if (!row || !draft || !facts) return undefined;
  const [edit] = facts.text_seq === row.seq ? [] : readEvents(db, draftEditedEvent, { seq: facts.text_seq });
  const [closed] = row.closed ? readEvents(db, draftClosedEvent, { seq: row.closed }) : [];
  const grant = grantOfDraft(db, id);
  const [delivery] = grant?.used ? readEvents(db, deliveryEvent, { proposal: id, newestFirst: true, limit: 1 }) : [];
  const [revoked] = grant?.revoked ? readEvents(db, revocationEvent, { proposal: id, limit: 1 }) : [];
  // A ledger may hold a mail that some recipients were refused for as `sent`, with an error beside it.
  const outcome = delivery?.data.outcome === "sent" && delivery.text?.error ? "partly_sent" : delivery?.data.outcome;
  const { note, ...message } = draft.text ?? { recipients: [], subject: "", body: "" };
  const original = draft.text && message;
  const override = grant && overrideOfToken(db, grant.tokenId);
  return {
    ...facts,
    note,
    status: revoked?.data.withdrawn ? "withdrawn" : statusOf(closed?.data.outcome, grant, outcome, now),
    message: edit ? editedMessage(original, edit.text) : original,
    edited: edit && { at: edit.at, by: edit.data.by, reason: edit.text?.reason, original: original },
    override: override && { checkers: override.data.checkers, by: override.data.by, reason: override.text?.reason },
    closed: closed && { seq: closed.seq, at: closed.at, by: closed.data.by, reason: closed.text?.reason },
    revoked: revoked && { seq: revoked.seq, at: revoked.at, by: revoked.data.by, reason: revoked.text?.reason },
    expires: grant?.expires,
    detail: delivery?.text?.error,
    restored: (!closed && isFromBackup(db, facts.arrived)) || undefined,
  };
}

function editedMessage(original: Message | null, edit: (Message & { reason?: string }) | null): Message | null {
  if (!original || !edit) return null;
  const { reason: _reason, ...message } = edit;
  return { ...message, attachments: original.attachments };
}

export function requireDraft(db: Db, id: string, now: number): Draft {
  const draft = readDraft(db, id, now);
  if (!draft) throw noSuchDraft();
  return draft;
}

/** The same for a draft that does not exist and for another key's, so that no agent can probe the Inbox. */
export function noSuchDraft(): UserError {
  return new UserError("There is no such draft. An agent sees only those proposed with its own key.", 404);
}

export function stateOf(draft: Draft): DraftState {
  const { proposal, content_hash, status, expires, closed, revoked, restored, edited, message, action_class } = draft;
  const until = expires === undefined ? undefined : new Date(expires).toISOString();
  return {
    id: proposal,
    content_hash,
    status,
    expires: until,
    reason: (revoked ?? closed)?.reason ?? edited?.reason,
    restored,
    edited: edited && true,
    message: edited && message ? { action_class, ...message } : undefined,
  };
}

function statusOf(
  outcome: DraftOutcome | undefined,
  grant: Grant | undefined,
  delivery: DeliveryOutcome | undefined,
  now: number,
): DraftStatus {
  if (outcome !== "approved") return outcome ?? "pending";
  // Only a planted draft is approved without a token.
  if (!grant) return "drill";
  if (grant.used) return grant.used === "redeem" ? "redeemed" : (delivery ?? "sending");
  if (grant.revoked) return "revoked";
  if (grant.voided) return "void";
  return hasExpired(grant, now) ? "expired" : "approved";
}

/** The drafts that left the Inbox last, newest first. */
export function recentDrafts(db: Db, now: number, limit: number): Draft[] {
  return lastClosedDrafts(db, limit).flatMap((id) => readDraft(db, id, now) ?? []);
}
