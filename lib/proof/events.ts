import { eventType } from "@/lib/ledger/event-type";

export type CheckpointCause = "daily" | "export" | "sign_off" | "asked";

/** A signed note over the first `size` events. It is itself a later event, so the next checkpoint covers it. */
export const checkpointEvent = eventType<{ size: number; note: string; cause: CheckpointCause }>("checkpoint");

/** Erases the text of the listed events, or of all earlier events that happened before an instant. */
export const erasureEvent = eventType<{ events?: number[]; before?: number }, { reason?: string }>("erasure");
