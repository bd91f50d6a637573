import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import path from "node:path";
import { type Db, openDatabase } from "@/db/connection";
import { isUserError, messageOf, UserError } from "@/lib/base/errors";
import type { Config } from "@/lib/model/config/schema";
import { LiveConfig } from "./config/live";
import { locate, type StoreLocation } from "./location";

export const DATABASE_FILE = "dissent.db";

/** A data folder, opened: its database and its config. */
export interface Store {
  readonly dir: string;
  readonly db: Db;
  /** Where the config is read from, whether or not it exists. Paths in it are relative to its folder. */
  readonly configFile: string;
  /** The config in force. While the file is unreadable, the last good one. Asking writes nothing. */
  config(): Config;
  /** Why the file cannot be read, or null. */
  configProblem(): string | null;
  /** Puts an edit of the file in force, and in the ledger. Entry points call it before each command, request and job. */
  syncConfig(now: number): void;
  close(): void;
}

/** `mustExist` is for work where a new, empty store would look like success, such as verifying a mistyped folder. */
export function openStore(location: StoreLocation & { mustExist?: boolean } = {}): Store {
  const { dir, configFile, configRequired } = locate(location);
  if (location.mustExist && !existsSync(path.join(dir, DATABASE_FILE))) {
    throw new UserError(`There is no Dissent store in ${dir}. Name its folder with --data.`);
  }
  const db = openPrivately(dir);
  const live = new LiveConfig(db, configFile, configRequired);
  return {
    dir,
    db,
    configFile,
    config: () => live.current().config,
    configProblem: () => live.current().problem,
    syncConfig: (now) => live.sync(now),
    close: () => db.$client.close(),
  };
}

function openPrivately(dir: string): Db {
  const file = path.join(dir, DATABASE_FILE);
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    // SQLite gives its side files the mode of the main one.
    if (!existsSync(file)) closeSync(openSync(file, "a", 0o600));
    return openDatabase(file);
  } catch (error) {
    throw isUserError(error) ? error : new UserError(`Cannot open the data folder ${dir}: ${messageOf(error)}`, 500);
  }
}
