import type { Db } from "@/db/connection";
import type { Reveal } from "@/lib/model/canary/planted";
import { canaryEvent } from "@/lib/model/events/canaries";
import type { Message } from "@/lib/model/message/message";
import { type Draft, readDraft } from "@/lib/services/gate/read-draft";
import { draftFacts } from "@/lib/store/queries/drafts";
import { readEvents } from "@/lib/store/queries/events";
import { heldDrafts } from "@/lib/store/work/held-drafts";
import { planted } from "@/lib/store/work/planted";
import { reveal } from "../unseal/reveal";
import { keepsFault, leftEdit } from "./edited-copy";

/** Reveals a planted draft as the owner decides it. Null means a real draft, the only kind that may be given a token. */
export function revealInboxCanary(
  db: Db,
  { proposal, verdict, reason }: { proposal: string; verdict: "approve" | "reject" | "revise"; reason?: string },
  now: number,
): Reveal | null {
  const canary = planted.get(db, proposal);
  if (canary) reveal(db, canary, () => ({ outcome: verdict, reason }), now);
  return revealOf(db, proposal);
}

/**
 * An edit that takes the planted fault out is a catch. One that leaves it in, as when it mends a typo, reveals nothing,
 * and the copy goes on waiting as a real draft would.
 */
export function revealIfMended(
  db: Db,
  draft: Draft,
  edited: Message,
  reason: string | undefined,
  now: number,
): boolean {
  const canary = planted.get(db, draft.proposal);
  if (!canary) return false;
  const real = heldDrafts.get(db, draft.proposal)?.text;
  const copy = asProposed(draft);
  if (real && copy && keepsFault({ category: canary.category, real, copy }, edited)) return false;
  // As a `draft_edited` event, an edit back to the true text would flag the true draft as rejected before.
  const { recipients, cc, bcc, subject, body, html } = edited;
  const edit = { recipients, cc, bcc, subject, body, html };
  return reveal(db, canary, () => ({ outcome: "revise", reason, edit }), now);
}

function asProposed(draft: Draft | undefined): Message | null | undefined {
  return draft?.edited?.original ?? draft?.message;
}

/** Null for a real proposal, and for a canary that is still sealed. */
export function revealOf(db: Db, proposal: string): Reveal | null {
  const [event] = readEvents(db, canaryEvent, { proposal, limit: 1 });
  if (!event) return null;
  const { truth, category, made_from } = event.data;
  // An earlier release made planted drafts from mail that was decided already.
  const isHeld = made_from !== undefined && draftFacts(db, made_from)?.arrived === draftFacts(db, proposal)?.seq;
  const told = { truth, category, defect: event.text?.defect ?? null };
  if (!isHeld) return { ...told, true_draft: undefined };
  const draft = readDraft(db, proposal, event.at);
  const [copy, real] = [asProposed(draft), asProposed(readDraft(db, made_from, event.at))];
  const edited = event.text?.edit ?? (draft?.edited && draft.message);
  const edit = copy && real && edited ? leftEdit({ category, real, copy }, edited) : undefined;
  return { ...told, true_draft: made_from, edit };
}
