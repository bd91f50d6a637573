import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { SCOPES } from "@/lib/model/events/gate";

const decisionColumns = () => ({
  gate: text().notNull(),
  scope: text({ enum: SCOPES }).notNull(),
  decision: text({ enum: ["allow", "refuse"] }).notNull(),
  /** Empty where the log gives none, like the class. */
  reason: text().notNull(),
  actionClass: text("action_class").notNull(),
  /** Whether it has a message id, a content hash or an envelope, by which to find its send. */
  matchable: integer({ mode: "boolean" }).notNull(),
});

/** The `gate` events that stand. Their hashes and message ids are in `events`. */
export const gateDecisions = sqliteTable(
  "gate_decisions",
  {
    seq: integer().primaryKey(),
    at: integer().notNull(),
    recorded: integer().notNull(),
    ...decisionColumns(),
    tokenId: text("token_id"),
    envelope: text(),
  },
  (table) => [
    index("gate_decisions_in_time").on(table.gate, table.scope, table.decision, table.at),
    index("gate_decisions_by_token").on(table.gate, table.tokenId, table.at).where(sql`token_id IS NOT NULL`),
    index("gate_decisions_by_envelope").on(table.envelope, table.at).where(sql`envelope IS NOT NULL`),
  ],
);

/** The same, counted by day. WITHOUT ROWID. */
export const gateDaily = sqliteTable(
  "gate_daily",
  { day: text().notNull(), ...decisionColumns(), count: integer().notNull() },
  (table) => [
    primaryKey({
      columns: [table.gate, table.day, table.scope, table.decision, table.reason, table.actionClass, table.matchable],
    }),
  ],
);

export const gateApprovals = sqliteTable(
  "gate_approvals",
  {
    seq: integer().primaryKey(),
    at: integer().notNull(),
    recorded: integer().notNull(),
    gate: text().notNull(),
    tokenId: text("token_id").notNull(),
    actionClass: text("action_class").notNull(),
    contentHash: text("content_hash"),
    expires: integer(),
  },
  (table) => [
    index("gate_approvals_in_time").on(table.gate, table.at),
    index("gate_approvals_by_token").on(table.gate, table.tokenId, table.at),
  ],
);

export const gateFreezes = sqliteTable(
  "gate_freezes",
  {
    seq: integer().primaryKey(),
    at: integer().notNull(),
    gate: text().notNull(),
    frozen: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [index("gate_freezes_in_time").on(table.gate, table.at)],
);

export const sends = sqliteTable(
  "sends",
  {
    seq: integer().primaryKey(),
    at: integer().notNull(),
    recorded: integer().notNull(),
    /** Without angle brackets. */
    messageId: text("message_id"),
    /** Every content hash that it may have been logged under. */
    hashes: text({ mode: "json" }).$type<string[]>().notNull(),
    envelope: text(),
    groupKey: text("group_key"),
    setAside: text("set_aside", { enum: ["to_owner", "by_hand"] }),
  },
  (table) => [index("sends_in_time").on(table.at), index("sends_by_group").on(table.groupKey, table.at)],
);
