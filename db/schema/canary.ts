import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** One row per reveal. */
export const canaries = sqliteTable(
  "canaries",
  {
    seq: integer().primaryKey(),
    at: integer().notNull(),
    day: text().notNull(),
    maker: text().notNull(),
    checker: text().notNull(),
    /** The checker's, or the empty string where it declares none. */
    version: text().notNull(),
    item: text().notNull(),
    truth: text().notNull(),
    category: text().notNull(),
    via: text().notNull(),
    /** What it counts as: see lib/model/events/canary-counts.ts. */
    countsAs: text("counts_as").notNull(),
    /** False where it opens no earlier commitment. */
    committed: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [
    index("canaries_by_pair").on(table.maker, table.checker, table.day, table.version, table.countsAs),
    index("canaries_by_item").on(table.item, table.maker, table.checker),
    index("canaries_uncommitted").on(table.seq).where(sql`NOT committed`),
  ],
);

/** The commitments that no reveal has opened yet. */
export const canaryCommitments = sqliteTable("canary_commitments", {
  digest: text().primaryKey(),
  seq: integer().notNull(),
  due: integer().notNull(),
});

/** The content hashes of revealed canaries that must never leave, and from when a match counts. */
export const canaryHashes = sqliteTable(
  "canary_hashes",
  { hash: text().notNull(), canary: integer().notNull(), since: integer().notNull() },
  (table) => [primaryKey({ columns: [table.hash, table.canary] })],
);

/** A gate's allow or a send, with the reveal of the canary that it let out. */
export const canaryReleases = sqliteTable(
  "canary_releases",
  { event: integer().notNull(), canary: integer().notNull() },
  (table) => [primaryKey({ columns: [table.event, table.canary] })],
);

export const canaryWithdrawals = sqliteTable("canary_withdrawals", {
  item: text().primaryKey(),
  seq: integer().notNull(),
});

/** Each change of a checker's declared version. */
export const checkerVersions = sqliteTable(
  "checker_versions",
  { checker: text().notNull(), seq: integer().notNull(), at: integer().notNull(), version: text().notNull() },
  (table) => [primaryKey({ columns: [table.checker, table.seq] })],
);
