import { existsSync, readFileSync } from "node:fs";
import { type Document, isMap, parseDocument } from "yaml";
import { inTransaction } from "@/db/connection";
import { messageOf, UserError } from "@/lib/base/errors";
import { replaceFile } from "@/lib/base/replace-file";
import { parseConfig } from "@/lib/model/config/parse";
import type { Config } from "@/lib/model/config/schema";
import { versionOf } from "@/lib/store/config/record";
import { record } from "@/lib/store/ledger/append";
import { currentVersion } from "@/lib/store/queries/config";
import type { Store } from "@/lib/store/store";
import { describeEdit } from "./changes";

/** Changes the document, and gives a last check of the config that results. Either may refuse by throwing. */
type Change = (document: Document, before: Config) => (after: Config) => void;

/**
 * Edits the config file in place, keeping its comments and `${ENV}` references. The file is replaced whole, and only
 * by a config that is valid. The new version is recorded under the name of whoever made it.
 */
export function editConfig(store: Store, { by, now }: { by: string; now: number }, change: Change): void {
  const { db, configFile } = store;
  store.syncConfig(now);
  const problem = store.configProblem();
  if (problem) throw new UserError(`Fix the config file first.\n${problem}`, 409);
  // Holding the write lock keeps another process from recording this version first, with no name on it.
  inTransaction(db, () => {
    const text = existsSync(configFile) ? readFileSync(configFile, "utf8") : "";
    const document: Document = parseDocument(text, { merge: true });
    if (!isMap(document.contents)) document.contents = document.createNode({});
    const check = change(document, parseConfig(text, configFile).config);
    const edited = print(document);
    const { config, settings } = parseConfig(edited, configFile);
    check(config);
    const version = versionOf(db, settings);
    if (version.data.digest === currentVersion(db)?.digest) return;
    const byHand = describeEdit(db, version);
    record(db, { ...version, at: now }, by);
    writeConfigFile(configFile, edited, byHand);
  });
  store.syncConfig(now);
}

/** A value as the file must hold it. A name from a log must never be read as an environment variable. */
export function literal<Value>(value: Value): Value | string {
  return typeof value === "string" ? value.replace(/\$\{\w+\}/g, (reference) => `$${reference}`) : value;
}

function print(document: Document): string {
  try {
    return document.toString({ lineWidth: 0 });
  } catch (error) {
    throw new UserError(`This change would break a YAML alias, so edit the file by hand. ${messageOf(error)}`, 409);
  }
}

function writeConfigFile(file: string, text: string, byHand: string): void {
  try {
    replaceFile(file, text);
  } catch (error) {
    throw new UserError(
      `Cannot write the config ${file}: ${messageOf(error)}\nMake this change where the file is kept:\n${byHand}`,
      409,
    );
  }
}
