import { lstatSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

export function freezeFile(dir: string): string {
  return path.join(dir, "SEND_FREEZE");
}

/** Anything of that name counts, even a folder or a broken link. Throws where the folder cannot be read. */
export function isFrozen(dir: string): boolean {
  return lstatSync(freezeFile(dir), { throwIfNoEntry: false }) !== undefined;
}

export function writeFreezeFile(dir: string, frozen: boolean): void {
  if (!frozen) rmSync(freezeFile(dir), { force: true, recursive: true });
  else if (!isFrozen(dir)) writeFileSync(freezeFile(dir), "Nothing external is sent while this file exists.\n");
}
