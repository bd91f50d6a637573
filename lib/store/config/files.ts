import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { isUserError, messageOf, UserError } from "@/lib/base/errors";
import { note } from "@/lib/store/work/notes";
import { CONFIG_FILE, notStoreFile } from "@/lib/store/work/store-files";

/** The config that one process was started with. */
export interface ConfigLocation {
  dir: string;
  file: string;
  /** False where nothing named it, so that it is the data folder's own. */
  isNamed: boolean;
}

/**
 * Set while the config in force comes from another file than the data folder's own. `passedOver` is a digest of the
 * folder's own at that time, by which an edit of it is told from a leftover.
 */
const namedFileNote = note("config-file", z.object({ file: z.string(), passedOver: z.string() }).nullable());

/** The file that the store's config comes from, for a process that names none. */
export function fileInForce(db: Db, dir: string): string {
  const own = path.join(dir, CONFIG_FILE);
  const named = namedFileNote.get(db);
  if (!named) return own;
  const text = textOrNone(own);
  return !isBlank(text) && (digestOf(text) !== named.passedOver || !existsSync(named.file)) ? own : named.file;
}

export function isFileInForce(db: Db, dir: string, file: string): boolean {
  return file === (namedFileNote.get(db)?.file ?? path.join(dir, CONFIG_FILE)) && file === fileInForce(db, dir);
}

export function putFileInForce(db: Db, dir: string, file: string): void {
  const own = path.join(dir, CONFIG_FILE);
  namedFileNote.set(db, file === own ? null : { file, passedOver: digestOf(textOrNone(own)) });
}

/** Undefined where there is no such file. */
export function configText(file: string): string | undefined {
  try {
    return readFileSync(notStoreFile(file), "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw isUserError(error) ? error : new UserError(`Cannot read the config ${file}: ${messageOf(error)}`);
  }
}

/** Empty where the file is missing or cannot be read. */
export function textOrNone(file: string): string {
  try {
    return configText(file) ?? "";
  } catch {
    return "";
  }
}

/** `{}` is how an owner says that there are no settings. A file can come to be empty by accident. */
export function saysNoSettings(text: string): boolean {
  return /^(---)?\{\}$/.test(withoutComments(text));
}

function isBlank(text: string): boolean {
  return withoutComments(text) === "";
}

function withoutComments(text: string): string {
  return text.replace(/#.*|\s/g, "");
}

function digestOf(text: string): string {
  return hash("sha256", text);
}
