import { and, desc, eq, isNotNull, isNull, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { drafts } from "@/db/schema/gate";
import { ledger } from "@/db/schema/ledger";
import type { Leaf } from "@/lib/ledger/leaf";
import type { DraftData } from "./events";
import { type Draft, readDraft } from "./read-draft";

export type WaitingDraft = DraftData & { seq: number; at: number };

/** Oldest first, and without their messages. */
export function waitingDrafts(db: Db): WaitingDraft[] {
  return db
    .select({ leaf: ledger.leaf })
    .from(drafts)
    .crossJoin(ledger)
    .where(and(isNull(drafts.closed), eq(ledger.seq, drafts.seq)))
    .orderBy(drafts.seq)
    .all()
    .map(({ leaf }) => {
      const { seq, at, data }: Leaf<DraftData> = JSON.parse(leaf);
      return { ...data, seq, at };
    });
}

/** The drafts that left the Inbox last, newest first. */
export function recentDrafts(db: Db, now: number, limit: number): Draft[] {
  const rows = db.select().from(drafts).where(isNotNull(drafts.closed)).orderBy(desc(drafts.closed)).limit(limit);
  return rows.all().flatMap(({ id }) => readDraft(db, id, now) ?? []);
}

/** The start of a draft's subject, or else of its body. In SQL, so that its attachments are not loaded. */
export function draftTitle(db: Db, seq: number): string | null {
  const title = sql<string | null>`substr(coalesce(nullif(text ->> 'subject', ''), text ->> 'body'), 1, 120)`;
  return db.select({ title }).from(ledger).where(eq(ledger.seq, seq)).get()?.title ?? null;
}
