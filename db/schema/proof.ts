import { blob, integer, primaryKey, sqliteTable } from "drizzle-orm/sqlite-core";

/** The roots of the Merkle tree's complete subtrees, from 16 leaves up. Checkpoints extend it. WITHOUT ROWID. */
export const treeNodes = sqliteTable(
  "tree_nodes",
  {
    /** It covers 2^level leaves. */
    level: integer().notNull(),
    position: integer().notNull(),
    hash: blob({ mode: "buffer" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.level, table.position] })],
);
