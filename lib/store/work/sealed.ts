import type { SQL } from "drizzle-orm";
import { and, eq, gt, isNull, lte, or } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { sealed } from "@/db/schema/ledger";
import { UserError } from "@/lib/base/errors";
import { newSecret } from "@/lib/base/ids";

/**
 * The rows of one kind in the sealed table. One past its `expires` reads as absent. One that does not fit its schema is an
 * error, since it cannot be made again and a missing field could revive a spent token.
 */
export function sealedKind<Value>(kind: string, schema: z.ZodType<Value>) {
  const read = (json: string): Value => {
    const result = schema.safeParse(JSON.parse(json));
    if (result.success) return result.data;
    throw new UserError(`A sealed ${kind} in the store is damaged. Restore a backup.`, 500);
  };
  const withId = (id: string) => and(eq(sealed.kind, kind), eq(sealed.id, id));
  const unexpired = (now: number) => or(isNull(sealed.expires), gt(sealed.expires, now));
  return {
    get(db: Db, id: string, now = Date.now()): Value | undefined {
      const found = "SELECT value FROM sealed WHERE kind = ? AND id = ? AND (expires IS NULL OR expires > ?)";
      const json = query<string>(db, found).pluck().get(kind, id, now);
      return json === undefined ? undefined : read(json);
    },
    all(db: Db, now = Date.now()): { id: string; value: Value; expires: number | null }[] {
      const rows = db
        .select()
        .from(sealed)
        .where(and(eq(sealed.kind, kind), unexpired(now)))
        .all();
      return rows.map(({ id, value, expires }) => ({ id, value: read(value), expires }));
    },
    /** Filtered in SQLite, for kinds that have thousands of rows. The condition reads the JSON as `value`. */
    where(db: Db, condition: SQL): Value[] {
      const rows = db
        .select({ value: sealed.value })
        .from(sealed)
        .where(and(eq(sealed.kind, kind), condition));
      return rows.all().map(({ value }) => read(value));
    },
    put(db: Db, id: string, value: Value, expires: number | null = null): void {
      const set = { value: JSON.stringify(value), expires };
      db.insert(sealed)
        .values({ kind, id, ...set })
        .onConflictDoUpdate({ target: [sealed.kind, sealed.id], set })
        .run();
    },
    /** Gives whether there was such an entry, so that only one of two racing callers spends it. */
    remove(db: Db, id: string): boolean {
      return db.delete(sealed).where(withId(id)).run().changes > 0;
    },
    clear(db: Db): void {
      db.delete(sealed).where(eq(sealed.kind, kind)).run();
    },
  };
}

const secrets = sealedKind("secret", z.string());

/** A secret never changes once it is committed. */
const committedSecrets = new WeakMap<Db, Record<string, string>>();

/** A random secret that belongs to this store, made on first use. */
export function storeSecret(db: Db, purpose: string): string {
  const committed = committedSecrets.get(db) ?? {};
  if (committed[purpose]) return committed[purpose];
  const known = secrets.get(db, purpose);
  if (known && !db.$client.inTransaction) committedSecrets.set(db, { ...committed, [purpose]: known });
  if (known) return known;
  db.insert(sealed)
    .values({ kind: "secret", id: purpose, value: JSON.stringify(newSecret()) })
    .onConflictDoNothing()
    .run();
  return storeSecret(db, purpose);
}

export function dropExpiredSecrets(db: Db, now: number): void {
  db.delete(sealed).where(lte(sealed.expires, now)).run();
}
