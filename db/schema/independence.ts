import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Every disagreement that names its content. WITHOUT ROWID. */
export const disputedContent = sqliteTable(
  "disputed_content",
  {
    contentHash: text("content_hash").notNull(),
    stream: integer().notNull(),
    at: integer().notNull(),
    seq: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.contentHash, table.stream, table.at, table.seq] })],
);

/** The few approvals of content that anyone disagreed with, at any time. WITHOUT ROWID. */
export const disputedApprovals = sqliteTable(
  "disputed_approvals",
  { stream: integer().notNull(), at: integer().notNull(), seq: integer().notNull() },
  (table) => [primaryKey({ columns: [table.stream, table.at, table.seq] })],
);

/** What the two tables below were derived under: part of the latest config in the ledger. One row at most. */
export const panelSeating = sqliteTable("panel_seating", { seating: text().primaryKey() });

/** A declared panel's verdict on a proposal by a raw maker name. WITHOUT ROWID. */
export const panelVerdicts = sqliteTable(
  "panel_verdicts",
  {
    proposal: text().notNull(),
    panel: text().notNull(),
    maker: text().notNull(),
    /** The vote that settled it, or the last one cast where none did. */
    seq: integer().notNull(),
    at: integer().notNull(),
    marks: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.proposal, table.panel, table.maker] }),
    index("panel_verdicts_by_time").on(table.panel, table.maker, table.at, table.marks, table.seq),
  ],
);

/** How many of those verdicts have each combination of marks. WITHOUT ROWID. */
export const panelDaily = sqliteTable(
  "panel_daily",
  {
    panel: text().notNull(),
    maker: text().notNull(),
    day: text().notNull(),
    marks: integer().notNull(),
    count: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.panel, table.maker, table.day, table.marks] })],
);
