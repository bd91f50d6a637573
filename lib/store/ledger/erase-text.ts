import { z } from "zod";
import type { Db } from "@/db/connection";
import { prepared, query } from "@/db/connection";
import { erasureEvent } from "@/lib/model/events/ledger";
import { proposalKey } from "@/lib/store/queries/events";
import { holdLease, isLeased, type Lease, releaseLease } from "@/lib/store/work/lease";
import { note } from "@/lib/store/work/notes";

export interface ErasureScope {
  events?: number[];
  before?: number;
}

/** The number of the latest erasure after which the file was written afresh, and after which its log was emptied. */
const rewrittenAfter = note("erasure-rewritten", z.int());
const flushedAfter = note("erasure-flushed", z.int());

const REWRITING: Lease = { name: "erasure", lastsMs: 6 * 3_600_000 };

/** Drops the text beside some leaves. Gives how many had one. */
export function eraseText(db: Db, { events = [], before }: ErasureScope): number {
  const erase = "UPDATE ledger SET text = NULL WHERE text IS NOT NULL AND seq IN";
  const listed = prepared(db, `${erase} (SELECT value FROM json_each(?))`).run(JSON.stringify(events)).changes;
  if (before === undefined) return listed;
  return listed + prepared(db, `${erase} (SELECT seq FROM events WHERE at < ?)`).run(before).changes;
}

/** Those of `proposals` that have an event in the scope. */
export function proposalsIn(db: Db, { events = [], before }: ErasureScope, proposals: string[]): string[] {
  const listed = new Set(events);
  const eventsOf = query<{ seq: number; at: number }>(
    db,
    "SELECT seq, at FROM events WHERE proposal_key = ? AND proposal = ?",
  );
  const isInScope = ({ seq, at }: { seq: number; at: number }) =>
    listed.has(seq) || (before !== undefined && at < before);
  return proposals.filter((proposal) => eventsOf.all(proposalKey(proposal), proposal).some(isInScope));
}

/**
 * Copies of a row linger in pages that it once moved out of, and only writing the file afresh is sure to drop them. Gives
 * false where another process's open read kept the old pages in the write-ahead log.
 */
export function dropOldPages(db: Db, now: number): boolean {
  const erasure = latestErasure(db);
  if (rewrittenAfter.get(db) !== erasure) {
    holdLease(db, REWRITING, now);
    try {
      db.$client.exec("VACUUM");
      rewrittenAfter.set(db, erasure);
    } finally {
      releaseLease(db, REWRITING.name);
    }
  }
  const [{ busy }] = db.$client.pragma("wal_checkpoint(TRUNCATE)") as [{ busy: number }];
  if (busy === 0) flushedAfter.set(db, erasure);
  return busy === 0;
}

/** Whether an erasure is on the record while the files may still hold its text, and nobody is at work on that. */
export function isErasureUnfinished(db: Db, now: number): boolean {
  return latestErasure(db) > (flushedAfter.get(db) ?? 0) && !isLeased(db, REWRITING.name, now);
}

/** Finishes an erasure that a crash, a full disk or a long read cut short. It waits only briefly for other processes. */
export function finishErasure(db: Db, now: number): void {
  if (!isErasureUnfinished(db, now)) return;
  const usualWait = db.$client.pragma("busy_timeout", { simple: true });
  db.$client.pragma("busy_timeout = 2000");
  try {
    dropOldPages(db, now);
  } finally {
    db.$client.pragma(`busy_timeout = ${usualWait}`);
  }
}

function latestErasure(db: Db): number {
  return query<number | null>(db, "SELECT max(seq) FROM events WHERE type = ?").pluck().get(erasureEvent.name) ?? 0;
}
