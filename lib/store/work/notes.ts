import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { notes } from "@/db/schema/ledger";
import { isDiskFault } from "@/lib/base/errors";

/**
 * A note on the running of the store. Notes are not in the ledger, so no figure may depend on one, and one that does not
 * fit its schema reads as absent: whatever wrote it will write it again.
 */
export function note<Value>(key: string, schema: z.ZodType<Value>) {
  function set(db: Db, value: Value): void {
    const set = { value: JSON.stringify(value) };
    db.insert(notes)
      .values({ key, ...set })
      .onConflictDoUpdate({ target: notes.key, set })
      .run();
  }
  return {
    get(db: Db): Value | undefined {
      const json = query<string>(db, "SELECT value FROM notes WHERE key = ?").pluck().get(key);
      return json === undefined ? undefined : schema.safeParse(JSON.parse(json)).data;
    },
    set,
    /** For a note made on the way to an answer, which a full disk must not hold back. */
    trySet(db: Db, value: Value): void {
      try {
        set(db, value);
      } catch (error) {
        if (!isDiskFault(error)) throw error;
      }
    },
  };
}

/** Set in a store that holds generated data, so that every page can say so. */
export const demoNote = note("demo", z.literal(true));

/** The values of all the notes whose keys start so. */
export function notesStartingWith<Value>(db: Db, prefix: string, schema: z.ZodType<Value>): Value[] {
  const rows = db.select().from(notes).where(sql`substr(key, 1, ${prefix.length}) = ${prefix}`).all();
  return rows.flatMap(({ value }) => schema.safeParse(JSON.parse(value)).data ?? []);
}
