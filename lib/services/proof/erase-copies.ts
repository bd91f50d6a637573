import type { Db } from "@/db/connection";
import { storySeqs } from "@/lib/figures/evidence/story";
import type { Planted } from "@/lib/model/canary/planted";
import { canaryEvent, promotionEvent } from "@/lib/model/events/canaries";
import { reveal } from "@/lib/services/canaries/unseal/reveal";
import { closeDraft } from "@/lib/services/gate/drafts";
import { type ErasureScope, proposalsIn } from "@/lib/store/ledger/erase-text";
import { readEvents } from "@/lib/store/queries/events";
import { heldDrafts } from "@/lib/store/work/held-drafts";
import { planted } from "@/lib/store/work/planted";

/**
 * Finds the canaries and promotions that were made from the proposals in `scope`, and those made from them in turn. One
 * that is still sealed is revealed, so that it is never sent and its commitment is kept. Gives the ids that the copies
 * travelled under, and all their events. Call it in the transaction that erases.
 */
export function unsealCopies(db: Db, scope: ErasureScope, now: number) {
  const sealed = planted.all(db).map(({ value }) => value);
  const canaries = [...sealed, ...readEvents(db, canaryEvent).map(({ data }) => data)];
  const promotions = readEvents(db, promotionEvent);
  const origins = [...canaries, ...promotions.map(({ data }) => data)].flatMap(({ made_from }) => made_from ?? []);

  // A set's loop also visits what is added to it on the way.
  const erased = new Set(proposalsIn(db, scope, [...new Set([...origins, ...sealed.map(({ proposal }) => proposal)])]));
  const proposals = new Set<string>();
  for (const origin of erased) {
    for (const { proposal } of canaries.filter(({ made_from }) => made_from === origin)) {
      erased.add(proposal);
      proposals.add(proposal);
    }
  }
  for (const canary of sealed.filter(({ proposal, made_from }) => made_from && erased.has(proposal))) {
    // The real draft behind a planted copy is the same message, and reaches the ledger only now.
    const held = heldDrafts.get(db, canary.proposal);
    if (held) proposals.add(held.data.proposal);
    unseal(db, canary, now);
    proposals.add(canary.proposal);
  }
  const events = [
    ...[...proposals].flatMap((proposal) => storySeqs(db, proposal, Number.MAX_SAFE_INTEGER)),
    ...promotions.filter(({ data }) => erased.has(data.made_from)).map(({ seq }) => seq),
  ];
  return { proposals, events };
}

function unseal(db: Db, canary: Planted, now: number): void {
  const wasSent = canary.sent !== undefined;
  if (wasSent && canary.via === "inbox") {
    closeDraft(db, canary.proposal, "withdrawn", now);
  } else {
    reveal(db, canary, () => ({ outcome: wasSent ? "inconclusive" : "unsent" }), now);
  }
}
