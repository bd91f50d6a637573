/** `failed` means that nothing left. Where that is not certain, as after a time-out, it is `unknown`. */
export const DELIVERY_OUTCOMES = ["sent", "partly_sent", "failed", "unknown"] as const;
export type DeliveryOutcome = (typeof DELIVERY_OUTCOMES)[number];

/** What a transport answers. Transports do not throw, and do not retry. */
export interface Delivery {
  outcome: DeliveryOutcome;
  /** What went wrong, in a sentence. It never holds the transport's URL or password. */
  detail?: string;
  /** The id that a mail server gave the message. */
  providerId?: string;
  /** For `partly_sent`: the recipients that got it, and those that did not. */
  accepted?: string[];
  refused?: string[];
}

export const DEFAULT_TIMEOUT_MS = 30_000;
