import { type Db, inTransaction, prepared } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { RETRACTED } from "@/lib/model/events/holds";
import { retractionEvent } from "@/lib/model/events/ledger";
import { record } from "./append";

/** Takes a wrong import out of the figures, on the record. Gives the number of events that it held. */
export function retract(db: Db, request: { import: string; reason: string; by?: string }, now: number): number {
  if (!request.reason.trim()) throw new UserError("A retraction needs a reason: auditors will read it.");
  return inTransaction(db, () => {
    const found = prepared<{ first: number; last: number; count: number; retracted: number }>(
      db,
      `SELECT min(seq) AS first, max(seq) AS last, count(*) AS count, total(retracted = ${RETRACTED}) AS retracted
       FROM events WHERE origin IN (SELECT id FROM origins WHERE import = ? AND import <> '')`,
    ).get(request.import);
    if (!found?.count) {
      throw new UserError(`No event came from an import "${request.import}". The Sources page lists the imports.`, 404);
    }
    const count = found.count - found.retracted;
    if (count === 0) throw new UserError(`Import ${request.import} is already retracted.`, 409);
    const data = { import: request.import, first: found.first, last: found.last, count };
    record(db, retractionEvent.create(now, data, { reason: request.reason }), request.by);
    return count;
  });
}
