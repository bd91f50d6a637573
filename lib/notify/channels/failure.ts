import type { HttpDelivery } from "@/lib/outbound/http";
import { retryAfter } from "@/lib/outbound/http";

export const SEND_OPTIONS = { timeoutMs: 15_000, maxResponseBytes: 16_384 };

export interface SendFailure {
  /** A sentence for the owner. It never holds the channel's address or secret. */
  error: string;
  /** How long the receiver asked us to wait. */
  waitMs?: number;
  /** The receiver is up, and would not take this message. */
  refused?: boolean;
  /** It was partly sent: these addresses have it, and the next attempt leaves them out. */
  reached?: string[];
  /** The receiver wants no more. */
  gone?: boolean;
}

/** Null for a 2xx answer. `reason` is the service's own word for the fault. */
export function httpFailure(
  { outcome, detail, response }: HttpDelivery,
  now: number,
  reason?: string,
): SendFailure | null {
  if (outcome === "sent") return null;
  const status = response?.status;
  return {
    error: `${detail}${reason ? ` It said: ${reason}.` : ""}`,
    waitMs: retryAfter(response, now),
    refused: status === 400 || status === 413 || status === 422,
    gone: status === 410,
  };
}
