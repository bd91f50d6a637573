import { eventType } from "./event-type";

/**
 * Keeps a writer key's events from `first` to `last` out of every figure, because the key is new to a pair or gate that
 * something else feeds. It is stored with them, so a ledger from before there were holds has none.
 */
export const holdEvent = eventType<{ key: string; first: number; last: number }>("hold");

export const HOLD_OUTCOMES = ["accepted", "retracted"] as const;

export interface HoldEnded {
  key: string;
  outcome: (typeof HOLD_OUTCOMES)[number];
  count: number;
}

/** The owner's decision on all the held events of one key. */
export const holdEndedEvent = eventType<HoldEnded, { reason?: string }>("hold_ended");

/** Held events that a writer who needs no acceptance has now sent too. They give way to its copies, which follow. */
export const supersededEvent = eventType<{ events: number[] }>("hold_superseded");

/** The values of `events.retracted`, besides the 0 of an event that stands. */
export const RETRACTED = 1;
export const HELD = 2;

/** The types of event that make up a gate's log. */
export const GATE_LOG_TYPES = new Set(["gate", "approval", "freeze"]);
