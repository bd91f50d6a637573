import { z } from "zod";
import { type Db, inTransaction } from "@/db/connection";
import { withoutWaiting } from "@/db/write-lock";
import { UserError } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { newId } from "@/lib/base/ids";
import type { Caller } from "@/lib/model/access";
import { transportFor } from "@/lib/model/config/gate";
import { type DraftOutcome, draftClosedEvent, draftEvent } from "@/lib/model/events/drafts";
import { BUILT_IN_GATE } from "@/lib/model/events/gate";
import { everyRecipient, type Message, messageHash } from "@/lib/model/message/message";
import { parseMailbox } from "@/lib/outbound/mail-address";
import { revealWithdrawn } from "@/lib/services/canaries/unseal/withdrawn";
import { record } from "@/lib/store/ledger/append";
import { draftEventsOf, draftsLike, waitingDrafts } from "@/lib/store/queries/drafts";
import { readEvents } from "@/lib/store/queries/events";
import type { Store } from "@/lib/store/store";
import { heldDrafts, shownDraftId } from "@/lib/store/work/held-drafts";
import { sealedKind } from "@/lib/store/work/sealed";
import type { DraftReceipt, DraftRequest, DraftState } from "./api";
import { expireGrants, grantOfDraft } from "./grants";
import type { Draft } from "./read-draft";
import { noSuchDraft, requireDraft, stateOf } from "./read-draft";
import type { NewDraft, StandIn } from "./stand-in";
import { authorsDraft, factsOfHeld, holdBehind, releaseHeld } from "./stand-in";

export interface Author {
  name: string;
  /** The key that may read the draft and collect its token. A planted draft has none. */
  id?: string;
}

/** By draft. Not in the ledger, where its absence would give a planted draft away. */
const authorKeys = sealedKind("draft-author", z.string());

/** Puts a message in the Inbox. Proposing one that is still waiting gives the same draft, so a retry is safe. */
export function submitDraft(
  store: Store,
  { action_class, note, proposal: pipeline_proposal, ...message }: DraftRequest,
  author: Author,
  now: number,
  standInFor?: (draft: NewDraft) => StandIn | undefined,
): DraftReceipt {
  const { db } = store;
  const { gate } = store.config();
  if (transportFor(gate, action_class)?.kind === "smtp") checkMailable(message);
  const content_hash = messageHash(message);
  return inTransaction(db, () => {
    const held = heldDrafts.all(db).map(({ value }) => factsOfHeld(value));
    const waiting = [...waitingDrafts(db), ...held].filter((draft) => isAuthor(db, draft.proposal, author));
    const same = [...waiting, ...editedAndApproved(db, content_hash, author, now)].find(
      (draft) =>
        [draft.content_hash, draft.proposed_hash].includes(content_hash) && draft.action_class === action_class,
    );
    if (same) return { id: same.proposal, content_hash };
    if (waiting.length >= gate.max_pending) {
      const already = `This key has ${counted(waiting.length, "draft")} waiting, the most that gate.max_pending allows`;
      throw new UserError(`${already}. Try again once the owner has decided some.`, 429);
    }
    checkWithdrawals(db, author, gate.max_pending, now);
    const id = newDraftId();
    const data = {
      gate: BUILT_IN_GATE,
      proposal: id,
      actor: author.name,
      action_class,
      content_hash,
      pipeline_proposal,
    };
    const text = { ...message, note: note || undefined };
    const standIn = standInFor?.({ data, text });
    if (standIn) holdBehind(db, { data, text }, standIn, now);
    else record(db, draftEvent.create(now, data, text), author.name);
    if (author.id) authorKeys.put(db, id, author.id);
    return { id, content_hash };
  });
}

/** Withdrawing makes room in the Inbox, so without this a key could fill the disk with no one deciding anything. */
function checkWithdrawals(db: Db, author: Author, most: number, now: number): void {
  const closings = readEvents(db, draftClosedEvent, { start: now - 3_600_000 });
  const own = closings.filter(({ data }) => data.outcome === "withdrawn" && data.by === author.name);
  if (!author.id || own.length < most) return;
  const already = `This key has withdrawn ${counted(own.length, "draft")} in an hour, the most that gate.max_pending allows`;
  throw new UserError(`${already}. Try again later.`, 429);
}

/** An agent that is refused its original text may propose it again, when the edited one is there for it to send. */
function editedAndApproved(db: Db, content_hash: string, author: Author, now: number): Draft[] {
  return draftsLike(db, { content_hash })
    .filter(({ id, replaced }) => replaced !== null && isAuthor(db, id, author))
    .map(({ id }) => requireDraft(db, id, now))
    .filter(({ status }) => status === "approved");
}

export function newDraftId(): string {
  return newId("drf");
}

/** A draft's state. Its author alone is given the token, for as long as that is good. */
export function collectDraft(db: Db, id: string, caller: Caller, now: number): DraftState {
  const isTheirs = isAuthor(db, id, caller);
  if (!isTheirs && caller.role !== "owner") throw noSuchDraft();
  const state = stateOf(isTheirs ? authorsDraft(db, id, now) : requireDraft(db, shownDraftId(db, id), now));
  if (state.status === "expired") keepExpired(db, now);
  return isTheirs && state.status === "approved" ? { ...state, token: grantOfDraft(db, id)?.token } : state;
}

/** Whoever has been told that a token expired must not find it good again. */
function keepExpired(db: Db, now: number): void {
  try {
    withoutWaiting(db, () => expireGrants(db, now));
  } catch {
    // The store is busy, and the gate's job does the same within seconds.
  }
}

export function draftIdsOf(db: Db, author: Author): string[] {
  return authorKeys.all(db).flatMap(({ id, value }) => (value === author.id ? [id] : []));
}

export function isAuthor(db: Db, draft: string, { id }: Author): boolean {
  return id !== undefined && authorKeys.get(db, draft) === id;
}

/**
 * Takes a draft out of the Inbox, and says whether it was still there. A planted copy makes way for its real draft. One
 * that is withdrawn is revealed here, as one that is decided is by its verdict, so that it never passes for the agent's.
 */
export function closeDraft(
  db: Db,
  id: string,
  outcome: DraftOutcome,
  now: number,
  { by, reason }: { by?: string; reason?: string } = {},
): boolean {
  return inTransaction(db, () => {
    if (draftEventsOf(db, id)?.closed !== null) return false;
    const data = { gate: BUILT_IN_GATE, proposal: id, outcome, by };
    record(db, draftClosedEvent.create(now, data, reason ? { reason } : undefined), by);
    if (outcome === "withdrawn") revealWithdrawn(db, id, now);
    releaseHeld(db, id);
    return true;
  });
}

/** Now, rather than after the owner has spent time on it. */
export function checkMailable(message: Message): void {
  const everyone = everyRecipient(message);
  if (everyone.length === 0) throw new UserError("A mail needs at least one recipient.");
  const odd = [...everyone, message.from, message.reply_to].find((address) => address && !parseMailbox(address));
  if (odd) {
    const forms = `ann@example.com, Ann <ann@example.com> or "Lee, Ann" <ann@example.com>`;
    throw new UserError(
      `${JSON.stringify(odd)} is not one address. Write ${forms}, with no other address in the name.`,
    );
  }
  if (/[\r\n]/.test(message.subject.trim())) throw new UserError("A mail's subject is one line.");
}
