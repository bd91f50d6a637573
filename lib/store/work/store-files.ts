import { realpathSync, statSync } from "node:fs";
import path from "node:path";
import { UserError } from "@/lib/base/errors";

export const DATABASE_FILE = "dissent.db";
export const CONFIG_FILE = "dissent.yaml";

const STORE_FILES = ["", "-wal", "-shm", "-journal"].map((suffix) => DATABASE_FILE + suffix);

/** On `globalThis`, because the CLI, the pages and the routes each bundle their own copy of this module. */
const shared = globalThis as { dissentOpenFolders?: string[] };

/** SQLite would take an empty file for a new database, so that counts as no store. */
export function hasStore(dir: string): boolean {
  return Boolean(statSync(path.join(dir, DATABASE_FILE), { throwIfNoEntry: false })?.size);
}

/** Notes that this thread has the store in `dir` open. Gives a function that takes the note back. */
export function markOpen(dir: string): () => void {
  shared.dissentOpenFolders ??= [];
  const folders = shared.dissentOpenFolders;
  folders.push(dir);
  return () => void (folders.includes(dir) && folders.splice(folders.indexOf(dir), 1));
}

/**
 * Whether a path leads to a store's database or one of its side files, by any name or link. Only SQLite may open those:
 * closing any descriptor of a file drops every lock that the process holds on it, and another process then deletes the
 * write-ahead log with acknowledged events in it.
 */
export function isStoreFile(file: string): boolean {
  const identity = identityOf(file);
  if (STORE_FILES.includes(path.basename(identity ? realpathSync.native(file) : file))) return true;
  const open = (shared.dissentOpenFolders ?? []).flatMap((dir) => STORE_FILES.map((name) => path.join(dir, name)));
  return identity !== undefined && open.some((other) => identityOf(other) === identity);
}

/** Gives the path back, unless it is one of a store's files. Call it before opening a path that a user named. */
export function notStoreFile(file: string): string {
  if (!isStoreFile(file)) return file;
  throw new UserError(`${file} is part of a Dissent store, and only its database may open it. Name another file.`);
}

/** The same for every name of one regular file. Undefined where there is none. */
export function identityOf(file: string): string | undefined {
  try {
    const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
    return stats?.isFile() ? `${stats.dev} ${stats.ino}` : undefined;
  } catch {
    // Whoever opens it meets the same error, and can say what it was for.
    return undefined;
  }
}
