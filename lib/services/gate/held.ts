import type { Db } from "@/db/connection";
import { freezesOf } from "@/lib/figures/gate/freezes";
import { BUILT_IN_GATE } from "@/lib/model/events/gate";
import { type DraftFacts, draftFacts } from "@/lib/store/queries/drafts";
import type { Store } from "@/lib/store/store";
import { unspentGrants } from "@/lib/store/work/grants";
import { grantOfDraft, hasExpired } from "./grants";
import { hasLateObjection } from "./objections";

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

/** Whether an approval can no longer send its draft, because of a freeze or a checker's later no. */
export function mayApproveAgain(store: Store, id: string, now: number): boolean {
  const grant = grantOfDraft(store.db, id);
  if (!grant || grant.used || grant.revoked || grant.voided) return false;
  return hasExpired(grant, now)
    ? expiredInFreeze(store.db, id, now)
    : hasLateObjection(store.db, store.config(), grant);
}
