import type { Db } from "@/db/connection";
import type { DraftData } from "@/lib/model/events/drafts";
import { grantOfDraft } from "@/lib/services/gate/grants";
import { departuresOf, draftsLike } from "@/lib/store/queries/drafts";

/** What else has had one draft's content. */
export interface Repeats {
  waiting: number;
  /** When one was last rejected, or had its approval revoked. */
  rejected?: number;
  /** When one was last approved. */
  approved?: number;
  /** When one was last changed by the owner. */
  edited?: number;
  /** When the content last left with no draft: under a standing approval, or to the owner. */
  left?: number;
}

/**
 * Of other drafts it says only what the owner decided, and not which draft it was or whether it left: a planted draft is never sent, so
 * either would give its repeat away.
 */
export function repeatsOf(db: Db, draft: DraftData): Repeats {
  const repeats: Repeats = { waiting: 0 };
  for (const { id, outcome, at, replaced } of draftsLike(db, draft)) {
    if (replaced !== null) repeats.edited = replaced;
    else if (outcome === null) repeats.waiting++;
    else if (outcome !== "withdrawn") repeats[grantOfDraft(db, id)?.revoked ? "rejected" : outcome] = at;
  }
  const left = leftUndrafted(db, draft);
  return left === undefined ? repeats : { ...repeats, left };
}

export function leftUndrafted(db: Db, { content_hash }: DraftData): number | undefined {
  return departuresOf(db, content_hash).find(({ draft }) => draft === null)?.at;
}
