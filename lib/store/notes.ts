import { eq } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { notes } from "@/db/schema/ledger";

/** A typed note on the running of the store. Notes are not in the ledger, so no figure may depend on one. */
export function note<Value>(key: string) {
  return {
    get(db: Db): Value | undefined {
      const row = db.select().from(notes).where(eq(notes.key, key)).get();
      return row && JSON.parse(row.value);
    },
    set(db: Db, value: Value): void {
      const set = { value: JSON.stringify(value) };
      db.insert(notes)
        .values({ key, ...set })
        .onConflictDoUpdate({ target: notes.key, set })
        .run();
    },
  };
}

/** Set in a store that holds generated data, so that every page can say so. */
export const demoNote = note<true>("demo");
