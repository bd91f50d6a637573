import { existsSync, readdirSync } from "node:fs";
import path from "node:path";

const MAILDIR_PARTS = ["cur", "new"];
/** Apple Mail exports a mailbox as a folder that holds a file named `mbox`. */
const MAIL_FILE = /\.(eml|mbox)$|^mbox$/i;

/** The files of a Maildir, or a folder's .eml and mbox files. Subfolders are other mailboxes, and are left alone. */
export function mailFiles(folder: string): string[] {
  const parts = MAILDIR_PARTS.map((part) => path.join(folder, part)).filter(existsSync);
  if (parts.length > 0) return parts.flatMap(filesIn);
  if (MAILDIR_PARTS.includes(path.basename(folder))) return filesIn(folder);
  return filesIn(folder).filter((file) => MAIL_FILE.test(path.basename(file)));
}

export function isMaildir(folder: string): boolean {
  return existsSync(path.join(folder, "cur"));
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && !entry.name.startsWith("."))
    .map((entry) => path.join(folder, entry.name))
    .sort();
}
