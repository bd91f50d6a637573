/** `failed` means that nothing left. Where that is not certain, as after a time-out, it is `unknown`. */
export type DeliveryOutcome = "sent" | "failed" | "unknown";

/** What a transport answers. Transports do not throw, and do not retry. */
export interface Delivery {
  outcome: DeliveryOutcome;
  /** What went wrong, in a sentence. It never holds the transport's URL or password. */
  detail?: string;
}

export const DEFAULT_TIMEOUT_MS = 30_000;
