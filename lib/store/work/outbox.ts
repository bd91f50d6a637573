import { and, desc, eq, gt, inArray, isNotNull, isNull, lt, ne, notInArray, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { outbox } from "@/db/schema/alerts";
import { DAY_MS } from "@/lib/base/days";
import type { Channel } from "@/lib/model/config/channels";
import type { Notification } from "@/lib/model/notification";

export type OutboxRow = typeof outbox.$inferSelect;

/** An alert waits for as long as it takes. Anything else is stale by then. */
const GIVE_UP_MS = 7 * DAY_MS;
const KEEP_MS = 90 * DAY_MS;

const isWaiting = sql`${outbox.status} = 'waiting'`;

export function enqueue(db: Db, channelNames: readonly string[], message: Notification, now: number): void {
  const { id, type, alert } = message;
  const waiting = { status: "waiting", body: JSON.stringify(message), due: 0, attempts: 0, error: null } as const;
  for (const channel of channelNames) {
    db.insert(outbox)
      .values({ message: id, channel, type, alert: alert?.id, created: now, ...waiting })
      // An alert that was dropped with its channel is sent after all when the channel comes back.
      .onConflictDoUpdate({
        target: [outbox.message, outbox.channel],
        set: waiting,
        setWhere: and(eq(outbox.status, "dropped"), isNotNull(outbox.alert)),
      })
      .run();
  }
}

/** The channels that an alert went to. They hear how it ends, even from a process that cannot read their secrets. */
export function channelsTold(db: Db, alert: string): string[] {
  const told = and(eq(outbox.alert, alert), ne(outbox.status, "dropped"));
  return db
    .selectDistinct({ channel: outbox.channel })
    .from(outbox)
    .where(told)
    .all()
    .map(({ channel }) => channel);
}

export function waitingFor(db: Db, channel: string): { error: string | null; created: number }[] {
  const { error, created } = outbox;
  return db
    .select({ error, created })
    .from(outbox)
    .where(and(isWaiting, eq(outbox.channel, channel)))
    .all();
}

/** Whether a wait is still running. None is longer than a day, so a later end was set under a wrong clock. */
export function isAhead(until: number, now: number): boolean {
  return until > now && until <= now + DAY_MS;
}

/** What a channel may be sent now, oldest first. A resolution never overtakes its opening. */
export function dueRows(db: Db, channel: string, now: number): OutboxRow[] {
  const waiting = db
    .select()
    .from(outbox)
    .where(and(isWaiting, eq(outbox.channel, channel)))
    .orderBy(outbox.id)
    .all();
  const delayed = new Set<string>();
  return waiting.filter((row) => {
    const { alert, due } = row;
    // One address that is refused must not keep the resolution from the others.
    if (alert === null || reachedBy(row).length > 0) return !isAhead(due, now);
    if (isAhead(due, now)) delayed.add(alert);
    return !delayed.has(alert);
  });
}

/** The addresses that have a message which still waits for others. */
export function reachedBy({ body }: OutboxRow): string[] {
  return (JSON.parse(body ?? "{}") as Partial<Notification>).reached ?? [];
}

export function markAttempt(
  db: Db,
  rows: OutboxRow[],
  at: number,
  failure?: { error: string; due: number; reached?: string[] },
): void {
  const ids = sql`(SELECT value FROM json_each(${JSON.stringify(rows.map(({ id }) => id))}))`;
  const body = failure?.reached && sql`json_set(body, '$.reached', json(${JSON.stringify(failure.reached)}))`;
  const outcome = failure
    ? { error: failure.error, due: failure.due, body }
    : ({ status: "sent", body: null, error: null } as const);
  db.update(outbox)
    .set({ attempts: sql`attempts + 1`, attempted: at, ...outcome })
    .where(and(isWaiting, inArray(outbox.id, ids)))
    .run();
  // A partly sent opening must not arrive after its resolution.
  for (const { id, channel, alert } of failure ? [] : rows) {
    if (alert === null) continue;
    db.update(outbox)
      .set({ status: "dropped", body: null, error: "Partly sent. A later message about this alert reached everyone." })
      .where(and(isWaiting, eq(outbox.channel, channel), eq(outbox.alert, alert), lt(outbox.id, id)))
      .run();
  }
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

/** Forgets the digests that were queued while the clock was ahead. */
export function forgetDigestsAfter(db: Db, now: number): void {
  db.delete(outbox)
    .where(and(eq(outbox.type, "digest.weekly"), gt(outbox.created, now)))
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

export const deliverySchema = z.object({
  message: z.string().describe("A webhook's `webhook-id`"),
  type: z.string(),
  channel: z.string(),
  status: z.enum([...outbox.status.enumValues, "partly_sent"]),
  attempts: z.int(),
  queued_at: z.iso.datetime(),
  attempted_at: z.iso.datetime().nullable(),
  error: z.string().nullable(),
});
export type DeliveryView = z.infer<typeof deliverySchema>;

/** Oldest first. */
export function deliveriesOf(db: Db, alert: string): DeliveryView[] {
  return db.select().from(outbox).where(eq(outbox.alert, alert)).orderBy(outbox.id).all().map(viewOf);
}

/** The latest digests, checkpoints and other messages that are about no alert. */
export function otherDeliveries(db: Db, limit: number): DeliveryView[] {
  return db.select().from(outbox).where(isNull(outbox.alert)).orderBy(desc(outbox.id)).limit(limit).all().map(viewOf);
}

function viewOf(row: OutboxRow): DeliveryView {
  const { message, type, channel, attempts, created, attempted, error } = row;
  const status = reachedBy(row).length > 0 ? "partly_sent" : row.status;
  const times = {
    queued_at: new Date(created).toISOString(),
    attempted_at: attempted === null ? null : new Date(attempted).toISOString(),
  };
  return { message, type, channel, status, attempts, ...times, error };
}
