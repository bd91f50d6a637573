import path from "node:path";
import { inTransaction } from "@/db/connection";
import { newId } from "@/lib/base/ids";
import { rewriteEvent } from "@/lib/model/events/ledger";
import {
  addFollowed,
  type FollowedFile,
  isFollowed,
  removeFollowed,
  rowCountsOf,
  updateFollowed,
} from "@/lib/store/imports/followed-files";
import { Occurrences } from "@/lib/store/imports/occurrences";
import { record, storedIdentities } from "@/lib/store/ledger/append";
import { batches } from "../row/batches";
import { splitIdentity } from "../row/identity";
import type { Following } from "./advance";
import { recall } from "./memory";
import { tailerOf } from "./segment";
import { holdsWhatWasRead, statOf } from "./state";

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
    if (isFollowed(db, source, found.path)) return undefined;
    if (lost) removeFollowed(db, lost);
    if (lost && isRewrite) {
      // With the counts reset, the rows that did not change get their old identities, and so are duplicates.
      rowCountsOf(db, lost).clear();
      record(db, rewriteEvent.create(conversion.now, { source, name: path.basename(found.path), lines: lost.lines }));
    }
    const unread = { offset: 0, lines: 0, checksum: 0, tailChecksum: 0, size: 0, modified: 0 };
    const lineage = earlier?.lineage ?? newId("log");
    return addFollowed(db, {
      source,
      ...found,
      ...unread,
      lineage,
      inode: stats.inode,
      state: "present",
      verified: conversion.now,
    });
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
