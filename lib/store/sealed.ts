import { hash, randomBytes } from "node:crypto";
import { and, eq, gt, isNull, lte, or } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { sealed } from "@/db/schema/ledger";

/** A typed drawer of the sealed table. An entry past its `expires` is as good as gone. */
export function sealedKind<Value>(kind: string) {
  const withId = (id: string) => and(eq(sealed.kind, kind), eq(sealed.id, id));
  const unexpired = (now: number) => or(isNull(sealed.expires), gt(sealed.expires, now));
  return {
    get(db: Db, id: string, now = Date.now()): Value | undefined {
      const row = db
        .select()
        .from(sealed)
        .where(and(withId(id), unexpired(now)))
        .get();
      return row && JSON.parse(row.value);
    },
    all(db: Db, now = Date.now()): { id: string; value: Value; expires: number | null }[] {
      const rows = db
        .select()
        .from(sealed)
        .where(and(eq(sealed.kind, kind), unexpired(now)))
        .all();
      return rows.map(({ id, value, expires }) => ({ id, value: JSON.parse(value), expires }));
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
  };
}

/** A random secret that belongs to this store, made on first use. */
export function storeSecret(db: Db, purpose: string): string {
  const secrets = sealedKind<string>("secret");
  const known = secrets.get(db, purpose);
  if (known) return known;
  db.insert(sealed)
    .values({ kind: "secret", id: purpose, value: JSON.stringify(newSecret()) })
    .onConflictDoNothing()
    .run();
  return storeSecret(db, purpose);
}

export function newSecret(prefix = ""): string {
  return prefix + randomBytes(32).toString("base64url");
}

/** What is stored in place of a secret. A fast hash is enough for 256 random bits. */
export function secretDigest(secret: string): string {
  return hash("sha256", secret);
}

/** A public name such as `imp_3f9c2a7b1e04d6c8`. */
export function newId(prefix: string): string {
  return `${prefix}_${randomBytes(8).toString("hex")}`;
}

export function dropExpiredSecrets(db: Db, now: number): void {
  db.delete(sealed).where(lte(sealed.expires, now)).run();
}
