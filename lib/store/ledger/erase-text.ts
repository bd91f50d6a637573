import { z } from "zod";
import { type Db, prepared, query } from "@/db/connection";
import { erasureEvent } from "@/lib/model/events/ledger";
import { type LongWrite, WriteTurns } from "@/lib/store/imports/write-turns";
import { proposalKey, readEvents } from "@/lib/store/queries/events";
import { holdLease, isLeased, isServed, type Lease, releaseLease, tryToRelease } from "@/lib/store/work/lease";
import { note } from "@/lib/store/work/notes";
import { forgetSearchIndex } from "@/lib/store/work/search-index";
import { emptyLog } from "./empty-log";
import { dropRetiredIndex, freshenWorkTables } from "./freshen";

export interface ErasureScope {
  events?: number[];
  before?: number;
}

/** The number of the latest erasure after which the file held no copy of its text, and after which its log was emptied. */
const rewrittenAfter = note("erasure-rewritten", z.int());
const flushedAfter = note("erasure-flushed", z.int());

/**
 * Whether the ledger's pages hold each text in one place only, and free pages hold nothing. That is so in a new store and
 * after a VACUUM, and stays so because SQLite zeroes what it frees and the ledger's rows never move.
 */
const hasNoStrayCopies = note("no-stray-copies", z.boolean());

export const ERASURE_LEASE: Lease = { name: "erasure", lastsMs: 6 * 3_600_000 };

/** The events in a scope that still have their text. Of those before a time, only the ones numbered within `span`. */
export function textsIn(
  db: Db,
  { events = [], before }: ErasureScope,
  span: { after: number; upTo: number },
): number[] {
  const listed = "SELECT seq FROM json_each(?) CROSS JOIN ledger ON seq = value WHERE text IS NOT NULL";
  const old = `SELECT seq FROM events NOT INDEXED CROSS JOIN ledger USING (seq)
    WHERE events.seq > @after AND events.seq <= @upTo AND at < @before AND text IS NOT NULL`;
  return [
    ...query<number>(db, listed).pluck().all(JSON.stringify(events)),
    ...(before === undefined
      ? []
      : query<number>(db, old)
          .pluck()
          .all({ ...span, before })),
  ];
}

/** Drops the text beside some leaves. Gives how many had one. Call it in a transaction. */
export function eraseTexts(db: Db, seqs: number[]): number {
  const chosen = "text IS NOT NULL AND seq IN (SELECT value FROM json_each(@seqs))";
  const given = { seqs: JSON.stringify(seqs), page: db.$client.pragma("page_size", { simple: true }) };
  // A row too long for a page may keep as little as an eighth of one there. If its leaf is longer than that, the row can grow
  // on the page by losing its text, and push its neighbours to other pages. SQLite does not zero the places that they leave.
  const mayGrow = `SELECT 1 FROM ledger WHERE ${chosen}
    AND octet_length(leaf) + octet_length(text) > @page - 100 AND octet_length(leaf) > @page / 8 - 100`;
  if (query(db, mayGrow).get(given)) hasNoStrayCopies.set(db, false);
  return prepared(db, `UPDATE ledger SET text = NULL WHERE ${chosen}`).run(given).changes;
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

/** Whether an erasure is on the record while the files may still hold its text, and nobody is at work on that. */
export function isErasureUnfinished(db: Db, now: number): boolean {
  return latestErasure(db) > (flushedAfter.get(db) ?? 0) && !isLeased(db, ERASURE_LEASE.name, now);
}

/** Finishes an erasure that a crash, a full disk or a long read cut short. It waits only briefly for readers. */
export function* finishErasure(db: Db, now: number): LongWrite {
  if (isErasureUnfinished(db, now)) yield* clearFiles(db, 2000);
}

/**
 * Takes the text of every erasure on the record out of the files. Gives false where another process's read stayed open
 * for `waitMs`, and so kept the old pages in the write-ahead log.
 */
export function* clearFiles(db: Db, waitMs: number): LongWrite<boolean> {
  const erasure = latestErasure(db);
  const turns = new WriteTurns(db, ERASURE_LEASE);
  const advance = (mark: typeof flushedAfter) => mark.set(db, Math.max(erasure, mark.get(db) ?? 0));
  try {
    const afterSeq = rewrittenAfter.get(db) ?? 0;
    if (afterSeq < erasure) {
      for (const { seq, data } of readEvents(db, erasureEvent, { afterSeq }))
        yield* turns.each(textsIn(db, data, { after: 0, upTo: seq - 1 }), (seqs) => eraseTexts(db, seqs));
      if (hasNoStrayCopies.get(db) && isServed(db)) yield* freshenWorkTables(db, turns);
      else yield* rewriteFile(db, turns, erasure);
      yield* turns.once(() => advance(rewrittenAfter));
    }
    const isFlushed = yield* emptyLog(db, waitMs, () => holdLease(db, ERASURE_LEASE, Date.now()));
    yield* turns.once(() => {
      if (isFlushed) advance(flushedAfter);
      releaseLease(db, ERASURE_LEASE.name);
    });
    return isFlushed;
  } catch (error) {
    tryToRelease(db, ERASURE_LEASE.name);
    throw error;
  }
}

/** It holds the lock throughout, but drops stray copies wherever they are, and gives the freed space back. */
function* rewriteFile(db: Db, turns: WriteTurns, erasure: number): LongWrite {
  yield* turns.once(() => {
    dropRetiredIndex(db);
    forgetSearchIndex(db);
  });
  db.$client.exec("VACUUM");
  yield* turns.once(() => {
    // A later erasure may have moved rows since.
    if (latestErasure(db) === erasure) hasNoStrayCopies.set(db, true);
  });
}

function latestErasure(db: Db): number {
  return query<number | null>(db, "SELECT max(seq) FROM events WHERE type = ?").pluck().get(erasureEvent.name) ?? 0;
}
