import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import path from "node:path";
import { type Db, openDatabase } from "@/db/connection";
import { isUserError, messageOf, UserError } from "@/lib/base/errors";
import type { Config } from "@/lib/model/config/schema";
import { recordRestore } from "./backup";
import { LiveConfig } from "./config/live";
import { addRowKeysIfOwed } from "./imports/row-keys";
import { runBlocking } from "./imports/write-turns";
import { finishErasure } from "./ledger/erase-text";
import { rebuildIfOwed } from "./ledger/rebuild";
import { locate, type StoreLocation } from "./location";
import { DATABASE_FILE, hasStore, identityOf, markOpen } from "./work/store-files";

/** A data folder, opened: its database and its config. */
export interface Store {
  readonly dir: string;
  readonly db: Db;
  /** Where the config in force is read from, whether or not it exists. Paths in it are relative to its folder. */
  readonly configFile: string;
  /** The config in force. While the file is unreadable, missing or empty, the recorded one. Asking writes nothing. */
  config(): Config;
  /** Why the file cannot be read, or null. */
  configProblem(): string | null;
  /** Whether that problem is only that the store's config file is missing or empty. */
  isConfigAbsent(): boolean;
  /** Puts an edit of the file in force, and in the ledger. Entry points call it before each command, request and job. */
  syncConfig(now: number): void;
  /**
   * Runs `read` as if an edit of the file had been recorded, and leaves the store as it was. Nothing else may use the
   * connection meanwhile.
   */
  previewConfig<Result>(now: number, read: () => Promise<Result>): Promise<Result>;
  /** Throws where the database was deleted or replaced since it was opened, since what is written to it is then lost. */
  assertInPlace(): void;
  close(): void;
}

/** `mustExist` is for work where a new, empty store would look like success, such as verifying a mistyped folder. */
export function openStore(location: StoreLocation & { mustExist?: boolean } = {}): Store {
  const { dir, configFile, configRequired } = locate(location);
  if (location.mustExist && !hasStore(dir)) {
    const remedy = "Name its folder with --data, or start one with `dissent ingest` or `dissent serve`.";
    throw new UserError(`There is no Dissent store in ${dir}. ${remedy}`);
  }
  const file = path.join(dir, DATABASE_FILE);
  const db = openPrivately(dir, file);
  const identity = identityOf(file);
  const markClosed = markOpen(dir);
  rebuildIfOwed(db);
  addRowKeysIfOwed(db);
  recordRestore(db, dir, Date.now());
  tryToFinishErasure(db);
  const live = new LiveConfig(db, { dir, file: configFile, isNamed: configRequired });
  return {
    dir,
    db,
    get configFile() {
      return live.current().file;
    },
    config: () => live.current().config,
    configProblem: () => live.current().problem,
    isConfigAbsent: () => live.current().isAbsent,
    syncConfig: (now) => live.sync(now),
    previewConfig: (now, read) => live.preview(now, read),
    assertInPlace() {
      if (identityOf(file) === identity) return;
      throw new UserError("The store's database was removed or replaced while in use. Restart Dissent.", 503);
    },
    close() {
      db.$client.close();
      markClosed();
    },
  };
}

function openPrivately(dir: string, file: string): Db {
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    // SQLite gives its side files the mode of the main one.
    if (!existsSync(file)) closeSync(openSync(file, "a", 0o600));
    return openDatabase(file);
  } catch (error) {
    throw isUserError(error) ? error : new UserError(`Cannot open the data folder ${dir}: ${messageOf(error)}`, 500);
  }
}

/** A store on a full disk must still open, to be read and frozen. */
function tryToFinishErasure(db: Db): void {
  try {
    runBlocking(finishErasure(db, Date.now()));
  } catch (error) {
    console.error(`An erasure is unfinished, and will be tried again: ${messageOf(error)}`);
  }
}
