import { hash } from "node:crypto";
import { z } from "zod";
import type { Db } from "@/db/connection";
import type { Channel, ChannelKind } from "@/lib/model/config/channels";
import type { Store } from "@/lib/store/store";
import { note } from "@/lib/store/work/notes";
import { waitingFor } from "@/lib/store/work/outbox";

const stateSchema = z.object({
  /** A digest of the settings that the rest was learned under. A mended channel starts afresh. */
  settings: z.string(),
  lastSent: z.number().optional(),
  failure: z.object({ error: z.string(), since: z.number(), count: z.int() }).optional(),
  /** Our own back-off, which a restart or `dissent check` cuts short. */
  backOffUntil: z.number().optional(),
  /** The receiver's Retry-After, which only a test message ignores. */
  askedToWaitUntil: z.number().optional(),
  /** The receiver answered 410. */
  off: z.boolean().optional(),
});
type ChannelState = z.infer<typeof stateSchema>;

const stateNote = (channel: Channel) => note(`channel:${channel.name}`, stateSchema);

export function channelState(db: Db, channel: Channel): ChannelState & { isNew?: true } {
  const settings = hash("sha256", JSON.stringify(channel));
  const state = stateNote(channel).get(db);
  return state?.settings === settings ? state : { settings, isNew: true };
}

export function setChannelState(db: Db, channel: Channel, state: Omit<ChannelState, "settings">): void {
  const { lastSent, failure, backOffUntil, askedToWaitUntil, off } = state;
  const { settings } = channelState(db, channel);
  stateNote(channel).set(db, { settings, lastSent, failure, backOffUntil, askedToWaitUntil, off });
}

export interface ChannelHealth {
  name: string;
  kind: ChannelKind;
  status: "working" | "untried" | "failing" | "off";
  error: string | null;
  failingSince: number | null;
  lastSent: number | null;
  waiting: number;
}

export function channelHealth(store: Store): ChannelHealth[] {
  return store.config().alerts.channels.map((channel) => {
    const { name, kind } = channel;
    const { failure, off, lastSent = null } = channelState(store.db, channel);
    const waiting = waitingFor(store.db, name);
    // A channel counts as failing even if only one message is stuck and later ones get through.
    const stuck = waiting.find(({ error }) => error !== null);
    const error = failure?.error ?? stuck?.error ?? null;
    const status = off ? "off" : error ? "failing" : lastSent ? "working" : "untried";
    const failingSince = failure?.since ?? stuck?.created ?? null;
    return { name, kind, status, error, failingSince, lastSent, waiting: waiting.length };
  });
}
