import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { inTransaction } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { type HeldKey, heldKeys } from "@/lib/figures/findings/new-writers";
import { HOLD_OUTCOMES, holdEndedEvent } from "@/lib/model/events/holds";
import { subtractAccepted } from "@/lib/store/imports/progress";
import { record } from "@/lib/store/ledger/append";
import { heldCounts } from "@/lib/store/queries/holds";
import type { Store } from "@/lib/store/store";

export const holdDecision = z.strictObject({
  key: z.string().describe("The key's name"),
  outcome: z.enum(HOLD_OUTCOMES),
  reason: z.string().trim().max(2000).optional().describe("A retraction needs one"),
  feeds: z
    .array(z.string())
    .optional()
    .describe("As they were read. If the key has since written elsewhere, it is refused."),
});

/** Lets a key's held rows count, and with them its later rows for the same pairs and gates. Or retracts them. */
export function decideHold(store: Store, decision: z.infer<typeof holdDecision>, now: number, by?: string): HeldKey {
  const { db } = store;
  const { key, outcome, reason, feeds } = decision;
  if (outcome === "retracted" && !reason) throw new UserError("A retraction needs a reason: auditors will read it.");
  return inTransaction(db, () => {
    const held = heldKeys(db, store.config()).find((one) => one.key === key);
    if (!held) throw new UserError(`No rows of a key "${key}" are held. The Sources page lists those that are.`, 404);
    if (outcome === "accepted" && feeds && !isDeepStrictEqual(feeds, held.feeds)) {
      throw new UserError(`This key has written elsewhere since. It is now new to ${held.feeds.join(", ")}.`, 409);
    }
    if (outcome === "retracted") for (const part of heldCounts(db)) if (part.key === key) subtractAccepted(db, part);
    record(db, holdEndedEvent.create(now, { key, outcome, count: held.count }, reason ? { reason } : undefined), by);
    return held;
  });
}
