import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

/** One row per message and channel. A work queue: `rebuild` keeps it, and no figure depends on it. */
export const outbox = sqliteTable(
  "outbox",
  {
    id: integer().primaryKey(),
    message: text().notNull(),
    channel: text().notNull(),
    type: text().notNull(),
    /** The alert that it tells of, if any. */
    alert: text(),
    /** The message as JSON, kept only while it waits, so that no free text outlives an erasure here. */
    body: text(),
    status: text({ enum: ["waiting", "sent", "dropped"] }).notNull(),
    created: integer().notNull(),
    due: integer().notNull(),
    attempts: integer().notNull().default(0),
    attempted: integer(),
    error: text(),
  },
  (table) => [
    uniqueIndex("outbox_once").on(table.message, table.channel),
    index("outbox_waiting").on(table.channel, table.id).where(sql`status = 'waiting'`),
    index("outbox_by_alert").on(table.alert).where(sql`alert IS NOT NULL`),
  ],
);
