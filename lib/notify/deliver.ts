import { type Db, inTransaction } from "@/db/connection";
import { whenWritable } from "@/db/write-lock";
import { DAY_MS } from "@/lib/base/days";
import { UserError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { Channel } from "@/lib/model/config/channels";
import type { Notification } from "@/lib/model/notification";
import { baseUrl } from "@/lib/store/base-url";
import type { Store } from "@/lib/store/store";
import { withLease } from "@/lib/store/work/lease";
import { dueRows, isAhead, makeDue, markAttempt, type OutboxRow, reachedBy } from "@/lib/store/work/outbox";
import { channelState, setChannelState } from "./channel-state";
import type { SendFailure } from "./channels/failure";
import { sendThrough } from "./channels/send";
import { combine } from "./combine";

const FIRST_WAIT_MS = 5000;
const LONGEST_WAIT_MS = 15 * 60_000;

export interface DeliveryOptions {
  clock?: () => number;
  /** Try now whatever our own back-off says. A receiver's Retry-After still holds. */
  eager?: boolean;
  signal?: AbortSignal;
}

/** Sends what is due, every channel at once and each in order. */
export async function deliverDue(store: Store, options: DeliveryOptions = {}): Promise<void> {
  await Promise.all(store.config().alerts.channels.map((channel) => deliverTo(store, channel, options)));
}

export async function deliverTo(store: Store, channel: Channel, options: DeliveryOptions): Promise<void> {
  const { clock = Date.now, eager, signal } = options;
  const { db } = store;
  const known = channelState(db, channel);
  if (known.isNew || eager) {
    setChannelState(db, channel, { ...known, backOffUntil: undefined });
    makeDue(db, channel.name);
  }
  if (nextBatch(db, channel, clock()).length === 0) return;

  await withLease(db, `channel:${channel.name}`, clock, async (isHeld) => {
    while (!signal?.aborted && isHeld()) {
      const rows = nextBatch(db, channel, clock());
      if (rows.length === 0) return;
      const messages = rows.map(({ body }): Notification => JSON.parse(body ?? ""));
      const failure = await sendThrough(channel, combine(messages, `${baseUrl(store)}/alerts`), clock());
      await whenWritable(db, () => recordAttempt(db, channel, rows, failure, clock()));
    }
  });
}

/** Sends a test message at once, whatever the channel's state. If it arrives, what has been waiting follows. */
export async function testChannel(store: Store, name: string, now: number): Promise<SendFailure | null> {
  const channel = store.config().alerts.channels.find((candidate) => candidate.name === name);
  if (!channel) throw new UserError(`There is no channel named "${name}" under alerts.channels.`, 404);
  const message: Notification = {
    id: newId("test"),
    type: "channel.test",
    at: now,
    title: "A test from Dissent",
    lines: [`The channel ${name} works. Nothing is wrong.`],
    link: `${baseUrl(store)}/alerts`,
    urgency: "normal",
  };
  const failure = await sendThrough(channel, message, now);
  recordAttempt(store.db, channel, [], failure, now);
  if (!failure) makeDue(store.db, name);
  return failure;
}

/** A webhook gets its messages one by one. A chat or a mailbox gets all the alerts that are due as one message. */
function nextBatch(db: Db, channel: Channel, now: number): OutboxRow[] {
  const { off, backOffUntil = 0, askedToWaitUntil = 0 } = channelState(db, channel);
  if (off || isAhead(backOffUntil, now) || isAhead(askedToWaitUntil, now)) return [];
  const rows = dueRows(db, channel.name, now);
  const alerts = rows.filter(({ alert }) => alert !== null);
  const [first] = alerts;
  if (channel.kind === "webhook" || !first) return rows.slice(0, 1);
  return alerts.filter((row) => String(reachedBy(row)) === String(reachedBy(first)));
}

function recordAttempt(db: Db, channel: Channel, rows: OutboxRow[], failure: SendFailure | null, now: number): void {
  inTransaction(db, () => {
    if (!failure) {
      markAttempt(db, rows, now);
      setChannelState(db, channel, { lastSent: now });
      return;
    }
    const { error, waitMs, refused, reached, gone } = failure;
    const before = channelState(db, channel);
    const count = (before.failure?.count ?? 0) + 1;
    const attempts = rows.reduce((most, row) => Math.max(most, row.attempts + 1), 1);
    // A receiver that refuses one message may take the next, so only that message waits.
    markAttempt(db, rows, now, { error, due: refused ? now + backOff(attempts) : 0, reached });
    setChannelState(db, channel, {
      lastSent: before.lastSent,
      failure: { error, since: before.failure?.since ?? now, count },
      backOffUntil: refused || waitMs ? undefined : now + backOff(count),
      askedToWaitUntil: waitMs ? now + Math.min(waitMs, DAY_MS) : undefined,
      off: gone,
    });
  });
}

function backOff(failures: number): number {
  return Math.min(FIRST_WAIT_MS * 2 ** (failures - 1), LONGEST_WAIT_MS);
}
