import { closeSync, existsSync, mkdirSync, openSync, readdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { type Db, inTransaction, openDatabase, openToRead, prepared } from "@/db/connection";
import { leases } from "@/db/schema/ledger";
import { messageOf, UserError } from "@/lib/base/errors";
import { restoreEvent } from "@/lib/model/events/ledger";
import { writeFreezeFile } from "./freeze-file";
import { record } from "./ledger/append";
import { ledgerSize, recordedAt } from "./queries/events";
import { sealedKind } from "./work/sealed";
import { DATABASE_FILE } from "./work/store-files";

const markSchema = z.object({ taken: z.number(), previous_key: z.string().optional() });

type Mark = z.infer<typeof markSchema>;

/** Only a backup that has never been opened holds one. */
const marks = sealedKind("backup", markSchema);

/**
 * Writes one consistent copy of the database while others go on writing. `disarm` takes out of the copy what must not work
 * twice, and gives the mark by which the copy knows that it is a backup.
 */
export function writeBackup(db: Db, file: string, disarm: (copy: Db) => Mark): void {
  if (existsSync(file)) throw new UserError(`${file} exists already, and was left as it is. Choose another name.`);
  // Under another name until it is whole, so that a crash leaves nothing that looks like a backup.
  const partial = `${file}.partial`;
  const clearAway = () => {
    for (const suffix of ["", "-wal", "-shm", "-journal"]) rmSync(partial + suffix, { force: true });
  };
  clearAway();
  closeSync(openSync(partial, "wx", 0o600));
  try {
    prepared(db, "VACUUM INTO ?").run(partial);
    const copy = openDatabase(partial);
    try {
      // One file with nothing beside it.
      copy.$client.pragma("journal_mode = DELETE");
      inTransaction(copy, () => {
        copy.delete(leases).run();
        if (!marks.get(copy, "mark")) marks.put(copy, "mark", disarm(copy));
      });
    } finally {
      copy.$client.close();
    }
    renameSync(partial, file);
  } finally {
    clearAway();
  }
}

/**
 * Makes a backup the database of a folder that has none. A copy that was made in some other way has no mark, so it is
 * disarmed now, as of its last event.
 */
export function placeBackup(file: string, dir: string, disarm: (copy: Db, taken: number) => Mark): void {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  // SQLite would apply an old write-ahead log to the new database.
  const left = readdirSync(dir).find((name) => name === DATABASE_FILE || name.startsWith(`${DATABASE_FILE}-`));
  if (left) throw new UserError(`${dir} holds ${left}, and was left as it is. Name a new folder with --data.`);
  let source: Db | undefined;
  try {
    source = openToRead(file);
    const taken = recordedAt(source, ledgerSize(source));
    writeBackup(source, path.join(dir, DATABASE_FILE), (copy) => disarm(copy, taken));
  } catch (error) {
    throw new UserError(`Cannot restore ${file}: ${messageOf(error)}`);
  } finally {
    source?.$client.close();
  }
}

/** The first time that a backup is opened as a store, freezes it and records the restore. */
export function recordRestore(db: Db, dir: string, now: number): void {
  if (!marks.get(db, "mark")) return;
  inTransaction(db, () => {
    const mark = marks.get(db, "mark");
    if (!mark) return;
    writeFreezeFile(dir, true, "restore");
    record(db, restoreEvent.create(now, mark));
    marks.remove(db, "mark");
    console.error(
      `This store is a backup of ${new Date(mark.taken).toISOString()}. Sending is frozen, its tokens are void, and its keys wait for you.\n` +
        "To carry on: `dissent keys list`, `dissent keys confirm NAME...` for those still in use, then `dissent unfreeze`.",
    );
  });
}
