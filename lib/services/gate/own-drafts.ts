import { type Db, inSnapshot, inTransaction } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import type { Caller } from "@/lib/model/access";
import { draftEventsOf } from "@/lib/store/queries/drafts";
import type { Store } from "@/lib/store/store";
import { heldDraft } from "@/lib/store/work/held-drafts";
import type { DraftState, GateAnswer, OwnDraft } from "./api";
import { closeDraft, draftIdsOf, isAuthor } from "./drafts";
import { grantOfDraft, revokeGrant } from "./grants";
import { laterThan } from "./later-than";
import { type Draft, noSuchDraft, requireDraft, stateOf } from "./read-draft";
import { carryOut, decideSend } from "./release";
import { authorsDraft } from "./stand-in";

const CLOSED_LISTED = 50;

/** A key's waiting drafts and its latest closed ones, oldest first. It gives no token. */
export function listOwnDrafts(db: Db, caller: Caller, now: number): OwnDraft[] {
  return inSnapshot(db, () => {
    const all = draftIdsOf(db, caller).map((id) => ({ id, closed: draftEventsOf(db, id)?.closed ?? null }));
    const closed = all.filter((draft) => draft.closed !== null).sort((a, b) => Number(b.closed) - Number(a.closed));
    return [...all.filter((draft) => draft.closed === null), ...closed.slice(0, CLOSED_LISTED)]
      .map(({ id }) => listed(authorsDraft(db, id, now)))
      .sort((a, b) => a.arrived - b.arrived)
      .map(({ line }) => line);
  });
}

function listed(draft: Draft): { arrived: number; line: OwnDraft } {
  const { id, status, content_hash, reason, expires } = stateOf(draft);
  const proposed = draft.edited?.original ?? draft.message;
  const title = proposed ? [...(proposed.subject || proposed.body)].slice(0, 120).join("") : undefined;
  const about = { at: new Date(draft.at).toISOString(), action_class: draft.action_class };
  return { arrived: draft.arrived, line: { id, ...about, title, status, content_hash, reason, expires } };
}

/** Takes a draft back, with its token if it has one. It is no verdict, and a repeat changes nothing. */
export function withdrawDraft(db: Db, id: string, caller: Caller, now: number): DraftState {
  return inTransaction(db, () => {
    const { status, at } = ownDraft(db, id, caller, now);
    const grant = grantOfDraft(db, id);
    const act = { by: caller.name };
    const copy = heldDraft(db, id)?.copy;
    if (copy) closeDraft(db, copy, "withdrawn", laterThan(now, at));
    if (status === "pending") closeDraft(db, id, "withdrawn", laterThan(now, at), act);
    else if (grant && !grant.used && !grant.revoked) {
      revokeGrant(db, grant, { ...act, withdrawn: true }, laterThan(now, grant.minted));
    } else if (status !== "withdrawn") throw new UserError(`This draft cannot be withdrawn: it is ${status}.`, 409);
    return stateOf(requireDraft(db, id, now));
  });
}

/** Sends the text that the owner approved, which may be an edit of the author's own, and at most once. */
export async function sendOwnDraft(
  store: Store,
  id: string,
  caller: Caller,
  now: number,
): Promise<DraftState & { sent: GateAnswer }> {
  const { db } = store;
  const ruling = inTransaction(db, () => {
    const { status, message, action_class } = ownDraft(db, id, caller, now);
    const grant = grantOfDraft(db, id);
    if (status !== "approved" || !grant) {
      throw new UserError(`Only an approved draft can be sent, and this one is ${status}. This sent nothing.`, 409);
    }
    if (!message) throw new UserError("This draft's text was erased, so it cannot be sent.", 409);
    return decideSend(store, "send", { ...message, action_class, token: grant.token }, caller.name, now);
  });
  const sent = await carryOut(store, ruling);
  return { ...stateOf(requireDraft(db, id, now)), sent };
}

function ownDraft(db: Db, id: string, caller: Caller, now: number): Draft {
  if (!isAuthor(db, id, caller)) throw noSuchDraft();
  return authorsDraft(db, id, now);
}
