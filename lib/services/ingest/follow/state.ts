import { createReadStream, type Stats, statSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { FollowedFile } from "@/lib/store/imports/followed-files";
import { isStoreFile, notStoreFile } from "@/lib/store/work/store-files";

const TAIL_BYTES = 4096;

/** Whether the file at a path begins with the bytes that were read. Unless `inFull`, it checks only the last of them. */
export async function holdsWhatWasRead(file: FollowedFile, path: string, inFull = true): Promise<boolean> {
  if ((statOf(path)?.size ?? -1) < file.offset) return false;
  if ((await tailChecksum(path, file.offset)) !== file.tailChecksum) return false;
  return !inFull || (await checksum(path, 0, file.offset)) === file.checksum;
}

export function tailChecksum(path: string, end: number): Promise<number> {
  return checksum(path, Math.max(0, end - TAIL_BYTES), end);
}

/** Undefined for anything that is no log: a folder, a missing file, or a file of the store. */
export function statOf(path: string): (Stats & { inode: string }) | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  // Without the device, whose number can change at a restart.
  return stats?.isFile() && !isStoreFile(path) ? Object.assign(stats, { inode: String(stats.ino) }) : undefined;
}

export async function* bytesBetween(path: string, start: number, end: number): AsyncGenerator<Buffer> {
  if (end > start) yield* createReadStream(notStoreFile(path), { start, end: end - 1 });
}

async function checksum(path: string, start: number, end: number): Promise<number> {
  let sum = 0;
  for await (const chunk of bytesBetween(path, start, end)) sum = crc32(chunk, sum);
  return sum;
}
