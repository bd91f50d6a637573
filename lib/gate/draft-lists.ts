import { and, desc, eq, isNotNull, isNull } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { drafts } from "@/db/schema/gate";
import { ledger } from "@/db/schema/ledger";
import type { Leaf } from "@/lib/ledger/leaf";
import type { DraftData } from "./events";
import { type Draft, readDraft } from "./read-draft";

/** Oldest first, and without their messages. */
export function waitingDrafts(db: Db): (DraftData & { seq: number; at: number })[] {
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
