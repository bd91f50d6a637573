import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import type { DraftData, DraftOutcome } from "@/lib/model/events/drafts";
import type { Leaf } from "@/lib/model/events/leaf";

export type WaitingDraft = DraftData & { seq: number; at: number };

/** Oldest first, and without their messages. */
export function waitingDrafts(db: Db): WaitingDraft[] {
  return query<string>(
    db,
    "SELECT leaf FROM drafts CROSS JOIN ledger USING (seq) WHERE closed IS NULL ORDER BY drafts.seq",
  )
    .pluck()
    .all()
    .map((leaf) => {
      const { seq, at, data }: Leaf<DraftData> = JSON.parse(leaf);
      return { ...data, seq, at };
    });
}

/** The start of a draft's subject, or else of its body. In SQL, so that its attachments are not loaded. */
export function draftTitle(db: Db, seq: number): string | null {
  const title = "substr(coalesce(nullif(text ->> 'subject', ''), text ->> 'body'), 1, 120)";
  return query<string | null>(db, `SELECT ${title} FROM ledger WHERE seq = ?`).pluck().get(seq) ?? null;
}

export function countWaiting(db: Db): number {
  return query<number>(db, "SELECT count(*) FROM drafts WHERE closed IS NULL").pluck().get() ?? 0;
}

/** The numbers of a draft's own event and of the one that closed it, which is null while it waits. */
export function draftEventsOf(db: Db, id: string): { seq: number; closed: number | null } | undefined {
  return query<{ seq: number; closed: number | null }>(db, "SELECT seq, closed FROM drafts WHERE id = ?").get(id);
}

/** The ids of the drafts that left the Inbox last, newest first. */
export function lastClosedDrafts(db: Db, limit: number): string[] {
  return query<string>(db, "SELECT id FROM drafts WHERE closed IS NOT NULL ORDER BY closed DESC LIMIT ?")
    .pluck()
    .all(limit);
}

/** The other drafts with this one's content, in the order in which they were closed. */
export function draftsLike(db: Db, { proposal, content_hash }: Pick<DraftData, "proposal" | "content_hash">) {
  return query<{ id: string; outcome: DraftOutcome | null; at: number }>(
    db,
    `SELECT drafts.id, closing.outcome, closing.at FROM events AS draft INDEXED BY events_by_content
     CROSS JOIN drafts ON drafts.seq = draft.seq LEFT JOIN events AS closing ON closing.seq = drafts.closed
     WHERE draft.content_hash = ? AND drafts.id <> ? ORDER BY drafts.closed`,
  ).all(content_hash, proposal);
}
