import { hash } from "node:crypto";
import type { Db } from "@/db/connection";
import { note } from "@/lib/store/notes";
import type { Channel } from "./channels/settings";

export interface ChannelState {
  /** A digest of the settings that the rest was learned under. A mended channel starts afresh. */
  settings: string;
  lastSent?: number;
  failure?: { error: string; since: number; count: number };
  /** Our own back-off, which a restart or `dissent check` cuts short. */
  backOffUntil?: number;
  /** The receiver's Retry-After, which nothing but a test does. */
  askedToWaitUntil?: number;
  /** The receiver answered 410. */
  off?: boolean;
}

const stateNote = (channel: Channel) => note<ChannelState>(`channel:${channel.name}`);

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
