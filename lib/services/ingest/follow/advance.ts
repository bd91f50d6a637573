import { rmSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { crc32 } from "node:zlib";
import { type Db, inTransaction } from "@/db/connection";
import { dayOf, startOfDay } from "@/lib/base/days";
import { revealDueCanaries } from "@/lib/services/canaries/reveal/due";
import { type FollowedFile, isAsStored, rowCountsOf, updateFollowed } from "@/lib/store/imports/followed-files";
import { lastFollowedImport, retractions } from "@/lib/store/imports/imports";
import { newImportId } from "@/lib/store/imports/progress";
import type { Store } from "@/lib/store/store";
import { fileInput, headOf } from "../input/input";
import { spool } from "../input/spool";
import { ingestFile } from "../load/background";
import { ImportWriter } from "../load/import-writer";
import { type Batch, batches } from "../row/batches";
import type { Conversion } from "../row/converter";
import { inheritedHead } from "./headerless";
import { recall, remember } from "./memory";
import { type Segment, type Stillness, type Tailer, tailerOf } from "./segment";
import { holdsWhatWasRead, statOf, tailChecksum } from "./state";
import { SETTLED_MS, STILL_MS } from "./survey";

export interface Following {
  store: Store;
  source: string;
  conversion: Conversion;
  stopping?: AbortSignal;
}

const PAUSE_MS = 10;

/** Loads whatever a file has gained. */
export async function advance(following: Following, file: FollowedFile): Promise<void> {
  const { store, conversion } = following;
  const stats = statOf(file.path);
  if (!stats || stats.size === file.offset) {
    if (stats && stats.mtimeMs !== file.modified) updateFollowed(store.db, file, markOf(stats));
    return;
  }
  const isUnchanged = stats.size === file.size && stats.mtimeMs === file.modified;
  if (isUnchanged && file.offset === 0) return;

  const quietFor = Math.abs(conversion.now - stats.mtimeMs);
  const { header } = recall(store.db, file);
  const tailer = await tailerOf(file.path, conversion, header);
  if (tailer) {
    const stillness = quietFor < STILL_MS ? "growing" : file.path === file.matched ? "still" : "abandoned";
    const isCaughtUp = await readSegments(following, file, tailer, stats.size, stillness);
    if (isCaughtUp && !isUnchanged && file.offset > 0) updateFollowed(store.db, file, markOf(stats));
  } else if (quietFor >= SETTLED_MS) {
    await readWhole(following, file, header);
    updateFollowed(store.db, file, markOf(stats));
  }
}

async function readWhole({ store, source, conversion }: Following, file: FollowedFile, header?: string): Promise<void> {
  const input = fileInput(file.path);
  const load = (stored: string) => ingestFile(store, { path: stored, name: input.name }, { source, via: "follow" });
  if (!inheritedHead(await headOf(input), conversion.mapping, header)) {
    await load(file.path);
    return;
  }
  // A rotation that was compressed before we read it.
  async function* headed() {
    yield Buffer.from(`${header}\n`);
    yield* input.open();
  }
  const copy = await spool(store.dir, headed());
  await load(copy).finally(() => rmSync(copy, { force: true }));
}

function markOf({ size, mtimeMs }: { size: number; mtimeMs: number }) {
  return { size, modified: mtimeMs };
}

async function readSegments(following: Following, file: FollowedFile, tailer: Tailer, size: number, still: Stillness) {
  const { store, source, conversion, stopping } = following;
  const part = { source, file: path.basename(file.matched), format: tailer.format };
  let segment = await tailer.segmentAt(file, size, still);
  if (segment.bytes.length === 0) return true;
  const { clues } = recall(store.db, file);
  const writer = new ImportWriter(store.db, { id: todaysImport(following), via: "follow" }, conversion, {
    isContinued: true,
  });
  try {
    while (segment.bytes.length > 0 && !stopping?.aborted) {
      const { found, counts } = await convert(store.db, file, segment, { ...conversion, clues, format: part.format });
      const after = await positionAfter(file, segment);
      const next = await tailer.segmentAt(after, size, still);
      // The file may have been rotated while it was read, and then these are another file's bytes.
      if (statOf(file.path)?.inode !== file.inode || !(await holdsWhatWasRead(file, file.path, false))) return false;
      const isStored = inTransaction(store.db, () => {
        if (!isAsStored(store.db, file)) return false;
        const stage = { progress: after.offset / size, isFinal: false, now: Date.now() };
        for (const batch of found) writer.write(part, batch, stage);
        const stored = rowCountsOf(store.db, file);
        for (const [identity, count] of counts) stored.set(identity, count);
        remember(store.db, file, { clues, header: tailer.header });
        updateFollowed(store.db, file, after);
        return true;
      });
      if (!isStored) return false;
      segment = next;
      if (segment.bytes.length > 0) await sleep(PAUSE_MS);
    }
    return segment.bytes.length === 0;
  } finally {
    writer.finish();
    revealDueCanaries(store, Date.now());
  }
}

async function convert(db: Db, file: FollowedFile, segment: Segment, conversion: Conversion) {
  const counts = new Map<string, number>();
  const stored = rowCountsOf(db, file);
  const occurrence = (identity: string) => {
    const before = counts.get(identity) ?? stored.get(identity);
    counts.set(identity, before + 1);
    return before + 1;
  };
  const found: Batch[] = [];
  for await (const batch of batches(segment.read, { ...conversion, now: Date.now() }, occurrence)) found.push(batch);
  return { found, counts };
}

async function positionAfter(file: FollowedFile, { bytes, lines }: Segment) {
  const offset = file.offset + bytes.length;
  const checksums = { checksum: crc32(bytes, file.checksum), tailChecksum: await tailChecksum(file.path, offset) };
  return { offset, lines: file.lines + lines, ...checksums };
}

/** One import a day for each source, so that a day can be retracted and the list stays short. */
export function todaysImport({ store, source, conversion: { config, now } }: Following): string {
  const today = startOfDay(dayOf(now, config.timezone), config.timezone);
  const latest = lastFollowedImport(store.db, source, today);
  return latest && !retractions(store.db).has(latest) ? latest : newImportId();
}
