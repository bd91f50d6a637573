import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** One row per draft, pointing at its events. */
export const drafts = sqliteTable(
  "drafts",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    /** The event that closed it. Null while it waits. */
    closed: integer(),
    /** The owner's latest edit. */
    edited: integer(),
    pipelineProposal: text("pipeline_proposal"),
  },
  (table) => [
    index("drafts_waiting").on(table.seq).where(sql`closed IS NULL`),
    index("drafts_closed").on(table.closed).where(sql`closed IS NOT NULL`),
    index("drafts_by_pipeline_proposal").on(table.pipelineProposal).where(sql`pipeline_proposal IS NOT NULL`),
  ],
);
