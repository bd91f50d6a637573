import type { Db } from "@/db/connection";
import { suspendKeys } from "@/lib/services/access/keys";
import { suspendLogins } from "@/lib/services/access/logins";
import { voidGrants } from "@/lib/services/gate/grants";
import { placeBackup, writeBackup } from "@/lib/store/backup";
import { discardSigningKey } from "./checkpoint";

/** Writes a backup that can send nothing, admit nobody and sign nothing in the original's name. */
export function backUp(db: Db, file: string, now = Date.now()): void {
  writeBackup(db, file, (copy) => disarm(copy, now));
}

export function restoreBackup(file: string, dir: string): void {
  placeBackup(file, dir, disarm);
}

function disarm(copy: Db, taken: number) {
  voidGrants(copy, taken);
  suspendKeys(copy);
  suspendLogins(copy, taken);
  return { taken, previous_key: discardSigningKey(copy) };
}
