import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

/** One row per leaf, holding the fields that events are looked up by. */
export const events = sqliteTable(
  "events",
  {
    seq: integer().primaryKey(),
    type: text().notNull(),
    at: integer().notNull(),
    origin: integer(),
    /** 0 where it stands, 1 where it is retracted, and 2 while it is held for the owner. */
    retracted: integer().notNull().default(sql`false`),
    stream: integer(),
    proposal: text(),
    /** Four bytes of the proposal's hash: a far smaller index than the text. A look-up compares both. */
    proposalKey: integer("proposal_key"),
    /** The event's verdict, truth, decision, result or outcome. */
    outcome: text(),
    /** What a verdict counts as: see lib/model/events/marks.ts. */
    marks: integer().notNull().default(0),
    gate: text(),
    contentHash: text("content_hash"),
    tokenId: text("token_id"),
    messageId: text("message_id"),
    latencyMs: integer("latency_ms"),
  },
  (table) => [
    index("events_by_type").on(table.type, table.at),
    index("events_by_stream").on(table.stream, table.at).where(sql`stream IS NOT NULL`),
    index("events_notable").on(table.stream, table.at).where(sql`marks >= 256`),
    // It holds all that a comparison reads of a labelled verdict, so that the rows themselves are not read.
    index("events_labelled").on(table.stream, table.at, table.marks, table.proposal).where(sql`marks & 15360`),
    index("events_held").on(table.seq).where(sql`retracted = 2`),
    index("events_by_origin").on(table.origin, table.at),
    index("events_by_outcome").on(table.outcome, table.at).where(sql`outcome <> 'approve'`),
    index("events_by_gate").on(table.gate, table.at).where(sql`gate IS NOT NULL`),
    // The repeated and the undecided verdicts stand apart, since a proposal whose id is reused can have any number.
    index("events_by_proposal").on(table.proposalKey, sql`marks & 514`).where(sql`proposal_key IS NOT NULL`),
    index("events_by_content").on(table.contentHash).where(sql`content_hash IS NOT NULL`),
    index("events_by_token").on(table.tokenId).where(sql`token_id IS NOT NULL`),
    index("events_by_message").on(table.messageId).where(sql`message_id IS NOT NULL`),
  ],
);

/** The identities of the ingested events that stand. WITHOUT ROWID, which only the migration can say. */
export const identities = sqliteTable("identities", { identity: text().primaryKey(), seq: integer() });

/** Where events came from. A part that does not apply is the empty string. */
export const origins = sqliteTable(
  "origins",
  { id: integer().primaryKey(), import: text().notNull(), source: text().notNull(), key: text().notNull() },
  (table) => [uniqueIndex("origins_unique").on(table.import, table.source, table.key)],
);

/** Raw names, as logged. `match` patterns pool them when a report is made, so a config change rewrites nothing. */
export const streams = sqliteTable(
  "streams",
  {
    id: integer().primaryKey(),
    maker: text().notNull(),
    checker: text().notNull(),
    /** Empty where the log names no model. */
    makerModel: text("maker_model").notNull(),
    checkerModel: text("checker_model").notNull(),
    checkerVersion: text("checker_version").notNull().default(""),
  },
  (table) => [
    uniqueIndex("streams_unique").on(
      table.maker,
      table.checker,
      table.makerModel,
      table.checkerModel,
      table.checkerVersion,
    ),
  ],
);

/** Which sources have fed each stream. WITHOUT ROWID. */
export const streamSources = sqliteTable(
  "stream_sources",
  { source: text().notNull(), stream: integer().notNull() },
  (table) => [primaryKey({ columns: [table.source, table.stream] })],
);

/** How many standing events each key has given each pair, gate or the scans. The key is empty for files. WITHOUT ROWID. */
export const feeders = sqliteTable(
  "feeders",
  {
    kind: text({ enum: ["pair", "gate", "scan"] }).notNull(),
    name: text().notNull(),
    maker: text().notNull(),
    key: text().notNull(),
    count: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.kind, table.name, table.maker, table.key] })],
);

/** The counts that the alarm reads from the start of history. WITHOUT ROWID. */
export const daily = sqliteTable(
  "daily",
  {
    stream: integer().notNull(),
    day: text().notNull(),
    decided: integer().notNull(),
    disagreed: integer().notNull(),
    undecided: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.stream, table.day] })],
);

/** The counts of every other mark, which are only ever read for a window. WITHOUT ROWID. */
export const dailyMarks = sqliteTable(
  "daily_marks",
  { day: text().notNull(), stream: integer().notNull(), mark: text().notNull(), count: integer().notNull() },
  (table) => [
    primaryKey({ columns: [table.day, table.stream, table.mark] }),
    index("daily_labels")
      .on(table.stream, table.day, table.mark, table.count)
      .where(sql`mark IN ('caught', 'missed', 'false_rejection', 'passed')`),
  ],
);

/** The config version in force, and so the zone that the rollups' days are in. One row at most. */
export const currentConfig = sqliteTable("current_config", {
  seq: integer().primaryKey(),
  digest: text().notNull(),
  timezone: text().notNull(),
});
