import { type Db, prepared } from "@/db/connection";
import type { DraftData, DraftOutcome } from "./events";
import { grantOfDraft } from "./grants";

/** The other drafts with one draft's content. */
export interface Repeats {
  waiting: number;
  /** When one was last rejected, or had its approval revoked. */
  rejected?: number;
  /** When one was last approved. */
  approved?: number;
}

/**
 * Says only what the owner decided, and not which draft it was or whether it left: a planted draft is never sent, so
 * either would give its repeat away.
 */
export function repeatsOf(db: Db, { proposal, content_hash }: DraftData): Repeats {
  const others = prepared<{ id: string; outcome: DraftOutcome | null; at: number }>(
    db,
    `SELECT drafts.id, closing.outcome, closing.at FROM events AS draft INDEXED BY events_by_content
     CROSS JOIN drafts ON drafts.seq = draft.seq LEFT JOIN events AS closing ON closing.seq = drafts.closed
     WHERE draft.content_hash = ? AND drafts.id <> ? ORDER BY drafts.closed`,
  ).all(content_hash, proposal);
  const repeats: Repeats = { waiting: 0 };
  for (const { id, outcome, at } of others) {
    if (outcome === null) repeats.waiting++;
    else if (outcome !== "withdrawn") repeats[grantOfDraft(db, id)?.revoked ? "rejected" : outcome] = at;
  }
  return repeats;
}
