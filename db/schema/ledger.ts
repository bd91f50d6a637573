import { blob, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The only truth. Triggers refuse every change to it but the erasure of `text`. */
export const ledger = sqliteTable("ledger", {
  /** Counts from 1, with no gaps. */
  seq: integer().primaryKey(),
  /** The exact JSON that is hashed. */
  leaf: text().notNull(),
  hash: blob({ mode: "buffer" }).notNull(),
  /** Free text and addresses, with their salt. The leaf holds only their digest. Read it whole with `wholeText`. */
  text: text(),
});

/** Secrets, which the ledger must not hold. `rebuild` keeps them and `backup` includes them. */
export const sealed = sqliteTable(
  "sealed",
  {
    kind: text().notNull(),
    id: text().notNull(),
    value: text().notNull(),
    expires: integer(),
  },
  (table) => [primaryKey({ columns: [table.kind, table.id] })],
);

/** Notes on the running of the store, such as when a job last ran. No figure depends on them. */
export const notes = sqliteTable("notes", {
  key: text().primaryKey(),
  value: text().notNull(),
});

/** Who is at a piece of work just now. See lib/store/work/lease.ts. */
export const leases = sqliteTable("leases", {
  name: text().primaryKey(),
  holder: text().notNull(),
  host: text().notNull(),
  pid: integer().notNull(),
  renewed: integer().notNull(),
  /** How many milliseconds it holds without being renewed. */
  lasts: integer().notNull(),
});
