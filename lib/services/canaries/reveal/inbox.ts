import type { Db } from "@/db/connection";
import type { Planted, Reveal } from "@/lib/model/canary/planted";
import { canaryEvent } from "@/lib/model/events/canaries";
import { verdictEvent } from "@/lib/model/events/verdicts";
import type { Message } from "@/lib/model/message/message";
import { messageText } from "@/lib/model/message/message";
import type { Draft } from "@/lib/services/gate/read-draft";
import { draftFacts } from "@/lib/store/queries/drafts";
import { readEvents } from "@/lib/store/queries/events";
import { heldDrafts } from "@/lib/store/work/held-drafts";
import { planted } from "@/lib/store/work/planted";
import { reveal } from "./reveal";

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
  const real = heldDrafts.get(db, draft.proposal)?.text;
  const copy = draft.edited?.original ?? draft.message;
  if (real && copy && keepsFault(real, copy, edited)) return false;
  return revealInboxCanary(db, { proposal: draft.proposal, verdict: "revise", reason }, now) !== null;
}

/** Whether every word that only the copy has is still there. */
function keepsFault(real: Message, copy: Message, edited: Message): boolean {
  const wordsOf = (message: Message) => new Set(messageText(message).match(/[\p{L}\p{N}]+/gu));
  const [before, after] = [wordsOf(real), wordsOf(edited)];
  const added = [...wordsOf(copy)].filter((word) => !before.has(word));
  return added.length > 0 && added.every((word) => after.has(word));
}

/** For a copy that is taken out of the Inbox with its real draft. That is no lapse of the owner's. */
export function revealWithdrawn(db: Db, canary: Planted, now: number): void {
  // An edit is a verdict in the ledger, and a canary that has one cannot be called unsent.
  const wasEdited = readEvents(db, verdictEvent, { proposal: canary.proposal, limit: 1 }).length > 0;
  const reason = "Its real draft was withdrawn or erased before it was decided.";
  reveal(db, canary, () => ({ outcome: wasEdited ? "inconclusive" : "unsent", reason }), now);
}

/** Null for a real proposal, and for a canary that is still sealed. */
export function revealOf(db: Db, proposal: string): Reveal | null {
  const [event] = readEvents(db, canaryEvent, { proposal, limit: 1 });
  if (!event) return null;
  const { truth, category, made_from } = event.data;
  // An earlier release made planted drafts from mail that was decided already.
  const isHeld = made_from !== undefined && draftFacts(db, made_from)?.arrived === draftFacts(db, proposal)?.seq;
  return { truth, category, defect: event.text?.defect ?? null, true_draft: isHeld ? made_from : undefined };
}
