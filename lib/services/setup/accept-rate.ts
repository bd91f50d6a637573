import { z } from "zod";
import { inTransaction } from "@/db/connection";
import { dayOf } from "@/lib/base/days";
import { UserError } from "@/lib/base/errors";
import { pairName } from "@/lib/base/format";
import { lastDays } from "@/lib/base/window";
import { buildReport } from "@/lib/figures/report/report";
import { rateAcceptedEvent } from "@/lib/model/events/verdicts";
import { record } from "@/lib/store/ledger/append";
import type { Store } from "@/lib/store/store";

export const acceptRequest = z.strictObject({
  maker: z.string().min(1).optional().describe("Leave it out to accept the rate for all the checker's makers"),
  checker: z.string().min(1),
  reason: z.string().trim().min(1, "Give a reason: auditors will read it").max(2000),
});

/** Closes a drop alarm on the owner's word that the lower rate is right. Its history starts afresh. Gives the event's number. */
export function acceptRate(
  store: Store,
  { reason, ...about }: z.infer<typeof acceptRequest>,
  now: number,
  by?: string,
): number {
  const { db } = store;
  const config = store.config();
  return inTransaction(db, () => {
    const { pairs, checkers } = buildReport(db, config, lastDays(1, dayOf(now, config.timezone)), now);
    const own = pairs.filter(({ maker, checker }) => checker === about.checker && maker === (about.maker ?? maker));
    const name = about.maker === undefined ? about.checker : pairName({ maker: about.maker, checker: about.checker });
    if (own.length === 0) throw new UserError(`There is no ${name} in the report.`, 404);
    const pooled = about.maker === undefined ? checkers.filter(({ checker }) => checker === about.checker) : [];
    if (![...own, ...pooled].some(({ drop_alarm }) => drop_alarm.open)) {
      throw new UserError(
        `${name} has no open drop alarm. To end a breach of its floor, mend the checker or change the claims.`,
        409,
      );
    }
    return record(db, rateAcceptedEvent.create(now, { about }, { reason }), by);
  });
}
