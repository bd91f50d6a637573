import { type Db, inSnapshot } from "@/db/connection";
import { type DraftData, type DraftText, draftEvent } from "@/lib/model/events/drafts";
import { messageHash } from "@/lib/model/message/message";
import { record } from "@/lib/store/ledger/append";
import type { DraftFacts } from "@/lib/store/queries/drafts";
import { isFromBackup } from "@/lib/store/queries/restores";
import { type HeldDraft, heldDraft, heldDrafts } from "@/lib/store/work/held-drafts";
import { type Draft, requireDraft } from "./read-draft";

export interface NewDraft {
  data: DraftData;
  text: DraftText;
}

/** A planted copy, which waits in the Inbox in place of the real draft. */
export interface StandIn {
  id: string;
  text: DraftText;
}

/** Writes the copy just as the real draft would have been written, and seals the real one. */
export function holdBehind(db: Db, { data, text }: NewDraft, standIn: StandIn, now: number): void {
  const copy = { ...data, proposal: standIn.id, content_hash: messageHash(standIn.text) };
  const held_behind = record(db, draftEvent.create(now, copy, standIn.text), data.actor);
  heldDrafts.put(db, standIn.id, { copy: standIn.id, at: now, data: { ...data, held_behind }, text });
}

/** Call it in the transaction that closes the copy, so that no crash can leave the real draft sealed. */
export function releaseHeld(db: Db, copy: string): void {
  const held = heldDrafts.get(db, copy);
  if (!held) return;
  heldDrafts.remove(db, copy);
  record(db, draftEvent.create(held.at, held.data, held.text), held.data.actor);
}

export function factsOfHeld({ data, at }: HeldDraft): DraftFacts {
  const seq = data.held_behind;
  return { ...data, at, seq, arrived: seq, text_seq: seq, proposed_hash: data.content_hash };
}

/** A draft as its author sees it, to whom one that is held is simply pending. */
export function authorsDraft(db: Db, id: string, now: number): Draft {
  return inSnapshot(db, () => {
    const held = heldDraft(db, id);
    if (!held) return requireDraft(db, id, now);
    const { note, ...message } = held.text;
    const restored = isFromBackup(db, held.data.held_behind) || undefined;
    return { ...factsOfHeld(held), status: "pending", message, note, restored };
  });
}

/** What the checkers judged: for a planted copy, its real draft. An edit of the copy stands as an edit of that. */
export function asJudged(db: Db, draft: DraftFacts): DraftFacts {
  const real = heldDrafts.get(db, draft.proposal)?.data;
  if (!real) return draft;
  const content_hash = draft.content_hash === draft.proposed_hash ? real.content_hash : draft.content_hash;
  return { ...draft, proposal: real.proposal, content_hash, proposed_hash: real.content_hash };
}
