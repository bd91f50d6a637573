import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/connection";
import type { DraftData, DraftText } from "@/lib/model/events/drafts";
import { sealedKind } from "./sealed";

const heldSchema = z.object({
  /** The id of the planted copy. */
  copy: z.string(),
  at: z.number(),
  /** The `draft` event that it will become. The gate checked both parts when they were proposed. */
  data: z.custom<DraftData & { held_behind: number }>(),
  text: z.custom<DraftText>(),
});
export type HeldDraft = z.infer<typeof heldSchema>;

/**
 * The real drafts whose planted copies wait in the Inbox, by the copy's id. They are kept out of the ledger until then, so
 * that no page, count, search or export can show one.
 */
export const heldDrafts = sealedKind("held-draft", heldSchema);

/** By the id that its agent was given. */
export function heldDraft(db: Db, id: string): HeldDraft | undefined {
  return heldDrafts.where(db, sql`value ->> '$.data.proposal' = ${id}`)[0];
}

/** The draft that the owner is shown for this id, as when an agent has passed on a link to its own. */
export function shownDraftId(db: Db, id: string): string {
  return heldDraft(db, id)?.copy ?? id;
}
