import { lstatSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

export function freezeFile(dir: string): string {
  return path.join(dir, "SEND_FREEZE");
}

/** Anything of that name counts, even a folder or a broken link. Throws where the folder cannot be read. */
export function isFrozen(dir: string): boolean {
  return lstatSync(freezeFile(dir), { throwIfNoEntry: false }) !== undefined;
}

const NOTICE = "Nothing external is sent while this file exists.\n";

/** The file names who froze, for a freeze that can only be logged later. */
export function writeFreezeFile(dir: string, frozen: boolean, by?: string): void {
  try {
    if (!frozen) rmSync(freezeFile(dir), { force: true, recursive: true });
    else if (!isFrozen(dir)) writeFileSync(freezeFile(dir), by ? `${NOTICE}Frozen by: ${by}\n` : NOTICE);
  } catch (error) {
    // On a full disk the file is made and stays empty, which is a freeze all the same.
    if (isFrozen(dir) !== frozen) throw error;
  }
}

export function frozenBy(dir: string): string | undefined {
  try {
    const file = lstatSync(freezeFile(dir));
    if (!file.isFile() || file.nlink > 1 || file.size > 1000) return undefined;
    return /^Frozen by: (.+)$/m.exec(readFileSync(freezeFile(dir), "utf8"))?.[1];
  } catch {
    // Another user made it by hand.
    return undefined;
  }
}
