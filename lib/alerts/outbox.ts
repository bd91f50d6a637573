import { and, eq, inArray, isNull, lt, notInArray, type SQL, sql } from "drizzle-orm";
import { type Db, prepared } from "@/db/connection";
import { outbox } from "@/db/schema/alerts";
import { DAY_MS } from "@/lib/time/days";
import { splitForChat } from "./channels/chat-text";
import { type Channel, TOPICS } from "./channels/settings";
import type { Notification } from "./message";

export type OutboxRow = typeof outbox.$inferSelect;

/** An alert waits for as long as it takes. Anything else is stale by then. */
const GIVE_UP_MS = 7 * DAY_MS;
const KEEP_MS = 90 * DAY_MS;

export const isWaiting = sql`${outbox.status} = 'waiting'`;

/** Queues a message for each channel that takes its type, unless that channel has had it. */
export function enqueueFor(db: Db, channels: readonly Channel[], message: Notification, now: number): void {
  const topic = TOPICS.find((candidate) => message.type.startsWith(`${candidate}.`));
  for (const { name, kind, only } of channels) {
    if (topic && only && !only.includes(topic)) continue;
    const isWhole = kind === "webhook" || kind === "email" || message.alert;
    for (const part of isWhole ? [message] : splitForChat(message)) enqueue(db, [name], part, now);
  }
}

export function enqueue(db: Db, channelNames: readonly string[], message: Notification, now: number): void {
  const insert = prepared(
    db,
    `INSERT INTO outbox (message, channel, type, alert, body, status, created, due) VALUES (?, ?, ?, ?, ?, 'waiting', ?, 0)
     ON CONFLICT DO UPDATE SET status = 'waiting', body = excluded.body, due = 0, attempts = 0, error = NULL
     WHERE status = 'dropped' AND alert IS NOT NULL`,
  );
  const body = JSON.stringify(message);
  for (const channel of channelNames) insert.run(message.id, channel, message.type, message.alert?.id, body, now);
}

/** The channels that an alert went to. They hear how it ends, even from a process that cannot read their secrets. */
export function channelsTold(db: Db, alert: string): string[] {
  const query = "SELECT DISTINCT channel FROM outbox WHERE alert = ? AND status <> 'dropped'";
  return prepared<string>(db, query).pluck().all(alert);
}

/** What a channel may be sent now, oldest first. A resolution never overtakes its opening. */
export function dueRows(db: Db, channel: string, now: number): OutboxRow[] {
  const query = `SELECT * FROM outbox WHERE status = 'waiting' AND channel = @channel AND due <= @now AND NOT EXISTS (
      SELECT 1 FROM outbox AS earlier WHERE earlier.alert = outbox.alert AND earlier.channel = @channel
      AND earlier.status = 'waiting' AND earlier.id < outbox.id AND earlier.due > @now
    ) ORDER BY id`;
  return prepared<OutboxRow>(db, query).all({ channel, now });
}

export function markAttempt(db: Db, rows: OutboxRow[], at: number, failure?: { error: string; due: number }): void {
  const ids = sql`(SELECT value FROM json_each(${JSON.stringify(rows.map(({ id }) => id))}))`;
  db.update(outbox)
    .set({ attempts: sql`attempts + 1`, attempted: at, ...(failure ?? { status: "sent", body: null, error: null }) })
    .where(and(isWaiting, inArray(outbox.id, ids)))
    .run();
}

export function makeDue(db: Db, channel: string): void {
  db.update(outbox)
    .set({ due: 0 })
    .where(and(isWaiting, eq(outbox.channel, channel)))
    .run();
}

/** Gives up on what can no longer be delivered, and forgets old deliveries that no alert's page shows. */
export function tidyOutbox(db: Db, channels: readonly Channel[], now: number): void {
  const drop = (error: string, which: SQL | undefined) =>
    db.update(outbox).set({ status: "dropped", body: null, error }).where(and(isWaiting, which)).run();
  const names = channels.map(({ name }) => name);
  drop("The channel was taken out of the config.", notInArray(outbox.channel, names));
  drop("It could not be delivered in 7 days.", and(isNull(outbox.alert), lt(outbox.created, now - GIVE_UP_MS)));
  db.delete(outbox)
    .where(and(isNull(outbox.alert), lt(outbox.created, now - KEEP_MS)))
    .run();
}

/** An erasure reaches the messages that still wait. They go out with their title and link alone. */
export function eraseWaitingText(db: Db, before: number): void {
  const blanked = sql`json_replace(body, '$.lines', json('[]'), '$.data.summary', NULL, '$.data.next', NULL)`;
  db.update(outbox)
    .set({ body: blanked })
    .where(and(isWaiting, sql`body ->> 'at' < ${before}`))
    .run();
}
