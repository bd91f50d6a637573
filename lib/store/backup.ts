import { closeSync, existsSync, openSync, renameSync, rmSync } from "node:fs";
import { type Db, prepared } from "@/db/connection";
import { UserError } from "@/lib/base/errors";

/** Writes one consistent copy of the database, secrets included, while others go on writing. */
export function backUp(db: Db, file: string): void {
  if (existsSync(file)) throw new UserError(`${file} exists already, and was left as it is. Choose another name.`);
  // Under another name until it is whole, so that a crash leaves nothing that looks like a backup.
  const partial = `${file}.partial`;
  closeSync(openSync(partial, "w", 0o600));
  try {
    prepared(db, "VACUUM INTO ?").run(partial);
    renameSync(partial, file);
  } finally {
    rmSync(partial, { force: true });
  }
}
