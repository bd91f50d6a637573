import type { Db } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import {
  type DraftData,
  type DraftOutcome,
  deliveryEvent,
  draftClosedEvent,
  draftEvent,
  revocationEvent,
} from "@/lib/model/events/drafts";
import type { Message } from "@/lib/model/message/message";
import type { DeliveryOutcome } from "@/lib/outbound/delivery";
import { draftEventsOf, lastClosedDrafts } from "@/lib/store/queries/drafts";
import { readEvents } from "@/lib/store/queries/events";
import { isFromBackup } from "@/lib/store/queries/restores";
import type { Grant } from "@/lib/store/work/grants";
import type { DraftState, DraftStatus } from "./api";
import { grantOfDraft, hasExpired } from "./grants";

export interface Draft extends DraftData {
  at: number;
  status: DraftStatus;
  /** Null once erased. */
  message: Message | null;
  /** What its author wrote to the owner. It is no part of the message. */
  note?: string;
  closed?: { at: number; by?: string; reason?: string };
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
  if (!row || !draft) return undefined;
  const [closed] = row.closed ? readEvents(db, draftClosedEvent, { seq: row.closed }) : [];
  const grant = grantOfDraft(db, id);
  const [delivery] = grant?.used ? readEvents(db, deliveryEvent, { proposal: id, newestFirst: true, limit: 1 }) : [];
  const [revoked] = grant?.revoked ? readEvents(db, revocationEvent, { proposal: id, limit: 1 }) : [];
  // A ledger may hold a mail that some recipients were refused for as `sent`, with an error beside it.
  const outcome = delivery?.data.outcome === "sent" && delivery.text?.error ? "partly_sent" : delivery?.data.outcome;
  const { note, ...message } = draft.text ?? { recipients: [], subject: "", body: "" };
  return {
    ...draft.data,
    at: draft.at,
    status: revoked?.data.withdrawn ? "withdrawn" : statusOf(closed?.data.outcome, grant, outcome, now),
    message: draft.text && message,
    note,
    closed: closed && { at: closed.at, by: closed.data.by, reason: closed.text?.reason },
    revoked: revoked && { at: revoked.at, by: revoked.data.by, reason: revoked.text?.reason },
    expires: grant?.expires,
    detail: delivery?.text?.error,
    restored: (!closed && isFromBackup(db, row.seq)) || undefined,
  };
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

export function stateOf({ proposal, content_hash, status, expires, closed, revoked, restored }: Draft): DraftState {
  const until = expires === undefined ? undefined : new Date(expires).toISOString();
  return { id: proposal, content_hash, status, expires: until, reason: (revoked ?? closed)?.reason, restored };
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
