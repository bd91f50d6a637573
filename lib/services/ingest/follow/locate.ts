import path from "node:path";
import type { Db } from "@/db/connection";
import { type FollowedFile, updateFollowed } from "@/lib/store/imports/followed-files";
import { MIB } from "../input/limits";
import { holdsWhatWasRead, statOf } from "./state";
import { namesIn } from "./survey";

/** A larger file is checked in full only now and then, or when it changes without growing. */
const ALWAYS_VERIFIED_BYTES = 8 * MIB;
const VERIFY_EVERY_MS = 3_600_000;

/** Whether a followed file is where it was, and has at most grown. */
export async function isInPlace(db: Db, file: FollowedFile, now: number): Promise<boolean> {
  const stats = statOf(file.path);
  if (stats?.inode !== file.inode) return false;
  const isUntouched = stats.size === file.size && stats.mtimeMs === file.modified;
  if (isUntouched && stats.ctimeMs <= Math.max(file.modified, file.verified)) return true;
  const isDue = Math.abs(now - file.verified) > VERIFY_EVERY_MS || stats.size <= file.size;
  if (!(await holdsWhatWasRead(file, file.path, isDue || file.offset <= ALWAYS_VERIFIED_BYTES))) return false;
  if (isDue) updateFollowed(db, file, { verified: now });
  return true;
}

/**
 * Where a file has gone: renamed, copied before it was truncated, or replaced by a longer copy. `taken` holds the inodes
 * of the files that are accounted for.
 */
export async function findMoved(file: FollowedFile, taken: Set<string>): Promise<string | undefined> {
  // The usual rename is tried first, since thousands of logs in one folder may have been rotated at once.
  for (const other of filesBeside(file.path, (name) => name.startsWith(path.basename(file.matched)))) {
    const isRenamed = other.inode === file.inode && !taken.has(other.inode);
    if (isRenamed && (await holdsWhatWasRead(file, other.path))) return other.path;
  }
  const stem = path.basename(file.matched).split(".")[0] ?? "";
  const free = filesBeside(file.path).filter((other) => !taken.has(other.inode));
  const renamed = free.filter((other) => other.inode === file.inode);
  const similar = file.offset > 0 ? free.filter((other) => path.basename(other.path).startsWith(stem)) : [];
  for (const candidate of [...renamed, ...similar.sort((a, b) => b.modified - a.modified)]) {
    if (await holdsWhatWasRead(file, candidate.path)) return candidate.path;
  }
  return undefined;
}

function filesBeside(file: string, isWanted = (_name: string) => true) {
  const folder = path.dirname(file);
  return namesIn(folder)
    .filter(isWanted)
    .flatMap((name) => {
      const stats = statOf(path.join(folder, name));
      return stats ? [{ path: path.join(folder, name), inode: stats.inode, modified: stats.mtimeMs }] : [];
    });
}
