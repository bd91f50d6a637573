import { UserError } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { type Unapproved, unapprovedTimes } from "@/lib/store/queries/gate-usage";
import type { Store } from "@/lib/store/store";

const LIMITS = {
  refusal: { setting: "max_refusals_per_minute", periodMs: 60_000, what: "refusals and dry runs in a minute" },
  to_owner: { setting: "max_to_owner_per_hour", periodMs: 3_600_000, what: "messages to the owner in an hour" },
} as const;

export class RateLimited extends UserError {
  constructor(
    message: string,
    /** In seconds. */
    readonly retryAfter: number,
  ) {
    super(`${message} Nothing was sent or logged. Try again in ${counted(retryAfter, "second")}.`, 429);
  }
}

/** Keeps a key from filling the ledger or the owner's mailbox. It is counted in the ledger, so a restart resets nothing. */
export function checkRate(store: Store, actor: string, kind: Unapproved, now: number): void {
  const { setting, periodMs, what } = LIMITS[kind];
  const most = store.config().gate[setting];
  const oldest = unapprovedTimes(store.db, actor, kind, now - periodMs, now + periodMs)[most - 1];
  if (oldest === undefined) return;
  const message = `This key has had ${most} ${what}, the most that gate.${setting} allows.`;
  throw new RateLimited(message, Math.ceil((oldest + periodMs - now) / 1000));
}
