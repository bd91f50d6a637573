import path from "node:path";
import { and, eq } from "drizzle-orm";
import { inTransaction } from "@/db/connection";
import { followedCounts, followedFiles } from "@/db/schema/ingest";
import { batches } from "@/lib/ingest/batches";
import { Occurrences } from "@/lib/ingest/occurrences";
import { splitIdentity } from "@/lib/ingest/row/identity";
import { record, storedIdentities } from "@/lib/ledger/append";
import { newId } from "@/lib/store/sealed";
import type { Following } from "./advance";
import { recall } from "./memory";
import { rewriteEvent } from "./rewrite";
import { tailerOf } from "./segment";
import { type FollowedFile, holdsWhatWasRead, statOf, updateFollowed } from "./state";

/**
 * Starts to follow a file. Where another was read at its path before, it is that one come back, its successor, or a
 * rewrite of it. Gives nothing while it holds too little to tell.
 */
export async function adopt(
  following: Following,
  found: { path: string; matched: string },
  earlier?: FollowedFile,
): Promise<FollowedFile | undefined> {
  const { store, source, conversion } = following;
  const { db } = store;
  const stats = statOf(found.path);
  const lost = earlier?.state === "present" ? undefined : earlier;
  if (!stats?.size) {
    if (stats && lost?.state === "lost") updateFollowed(db, lost, { state: "emptied" });
    return undefined;
  }
  if (lost?.state === "lost" && lost.offset > 0 && (await holdsWhatWasRead(lost, found.path))) {
    updateFollowed(db, lost, { path: found.path, inode: stats.inode, state: "present" });
    return lost;
  }
  const isRewrite = lost?.offset ? await repeatsWhatWasRead(following, found.path, stats.size, lost) : false;
  if (isRewrite === undefined) return undefined;

  return inTransaction(db, () => {
    const { source: ofSource, path: atPath, state, id } = followedFiles;
    const same = and(eq(ofSource, source), eq(atPath, found.path), eq(state, "present"));
    if (db.select().from(followedFiles).where(same).get()) return undefined;
    if (lost) db.delete(followedFiles).where(eq(id, lost.id)).run();
    if (lost && isRewrite) {
      // Counted afresh, the rows that are unchanged are duplicates.
      db.delete(followedCounts).where(eq(followedCounts.lineage, lost.lineage)).run();
      record(db, rewriteEvent.create(conversion.now, { source, name: path.basename(found.path), lines: lost.lines }));
    }
    const unread = { offset: 0, lines: 0, checksum: 0, tailChecksum: 0, size: 0, modified: 0 };
    const lineage = earlier?.lineage ?? newId("log");
    return db
      .insert(followedFiles)
      .values({ source, ...found, ...unread, lineage, inode: stats.inode, state: "present", verified: conversion.now })
      .returning()
      .get();
  });
}

/** A log that was truncated starts again with new rows, and one that was edited starts with rows that are stored. */
async function repeatsWhatWasRead({ store, conversion }: Following, file: string, size: number, lost: FollowedFile) {
  const { clues, header } = recall(store.db, lost);
  const tailer = await tailerOf(file, conversion, header);
  if (!tailer) return false;
  const segment = await tailer.segmentAt({ offset: 0, lines: 0 }, size, "growing");
  for await (const { events, refused } of batches(segment.read, { ...conversion, clues }, new Occurrences().next)) {
    if (events.length + refused.length === 0 && segment.bytes.length < 4096) return undefined;
    const stored = storedIdentities(store.db, events);
    const repeats = events
      .filter(({ identity = "" }) => stored.has(identity))
      .map(({ at, identity = "" }) => ({ at, ...splitIdentity(identity) }))
      .filter(({ isDated, occurrence }) => isDated || occurrence === undefined);
    if (lost.state !== "emptied") return repeats.length > 0;
    // Rows of one instant with no ids may truly stand on both sides of a truncation.
    return repeats.some(({ at, occurrence }) => occurrence === undefined || at !== repeats[0]?.at);
  }
  return false;
}
