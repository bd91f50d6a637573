import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { isStoreFile } from "@/lib/store/work/store-files";
import { mayHoldMail } from "./recognise";

export interface FolderEntry {
  file: string;
  /** Why it is not read. */
  skipped?: string;
}

const MAILDIR_PARTS = ["cur", "new"];
/** Read whatever they hold, so that a damaged one is refused. Apple Mail names an exported mailbox `mbox`. */
const MAIL_FILE = /(?:\.eml|\.mbox|^mbox)(?:\.gz)?$/i;
const INDEX_FILE = /\.msf$|^dovecot[-.]|^courier|^(?:maildirfolder|maildirsize|subscriptions|table_of_contents)$/i;

/** Everything in a Maildir or a folder of mail files, since a send that is passed over unsaid could be a bypass. */
export function folderEntries(folder: string): FolderEntry[] {
  const isMaildirPart = MAILDIR_PARTS.includes(path.basename(folder));
  return readdirSync(folder)
    .sort()
    .flatMap((name) => {
      const file = path.join(folder, name);
      const stats = statSync(file, { throwIfNoEntry: false });
      if (stats?.isDirectory()) return subfolderEntries(file);
      return { file, skipped: stats?.isFile() ? whySkipped(file, isMaildirPart) : "A broken link or a special file" };
    });
}

export function holdsMail(folder: string): boolean {
  return existsSync(path.join(folder, "cur")) || folderEntries(folder).some(({ skipped }) => !skipped);
}

function subfolderEntries(folder: string): FolderEntry[] {
  const name = path.basename(folder);
  if (MAILDIR_PARTS.includes(name)) return folderEntries(folder);
  if (name === "tmp" && readdirSync(folder).length === 0) return [];
  return [{ file: folder, skipped: "A subfolder, which is read only if you name it" }];
}

function whySkipped(file: string, isMaildirPart: boolean): string | undefined {
  const name = path.basename(file);
  if (name.startsWith(".")) return "A hidden file";
  if (isStoreFile(file)) return "A file of a Dissent store";
  if (isMaildirPart || MAIL_FILE.test(name) || mayHoldMail(file)) return undefined;
  if (INDEX_FILE.test(name)) return "A mail client's index file";
  const extension = /\.[a-z][a-z\d]{0,4}$/i.exec(name)?.[0].toLowerCase();
  return `A file that is no mbox or .eml${extension ? ` (${extension})` : ""}`;
}
