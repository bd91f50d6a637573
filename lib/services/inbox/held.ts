import type { Db } from "@/db/connection";
import { freezesOf } from "@/lib/figures/gate/freezes";
import { BUILT_IN_GATE } from "@/lib/model/events/gate";
import { hasExpired } from "@/lib/services/gate/grants";
import { type DraftFacts, draftFacts } from "@/lib/store/queries/drafts";
import { unspentGrants } from "@/lib/store/work/grants";

/**
 * The drafts that were approved and have not left, oldest first. One that has expired stays only if a freeze took some
 * of its time, since the delay was then the owner's doing and its agent may have stopped waiting.
 */
export function unsentDrafts(db: Db, now: number): (DraftFacts & { expired: boolean })[] {
  const freezes = freezesOf(db, BUILT_IN_GATE, Number.MAX_SAFE_INTEGER);
  return unspentGrants(db)
    .flatMap((grant) => {
      const expired = hasExpired(grant, now);
      const wasHeld = freezes.some(({ since, until }) => since < grant.expires && (until ?? Infinity) > grant.minted);
      const draft = !expired || wasHeld ? draftFacts(db, grant.draft) : undefined;
      return draft ? { ...draft, expired } : [];
    })
    .sort((a, b) => a.seq - b.seq);
}

export function expiredInFreeze(db: Db, id: string, now: number): boolean {
  return unsentDrafts(db, now).some(({ proposal, expired }) => proposal === id && expired);
}
