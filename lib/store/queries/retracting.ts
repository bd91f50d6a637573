import { type Db, query } from "@/db/connection";
import { UserError } from "@/lib/base/errors";

export interface Retracting {
  import: string;
  first: number;
  last: number;
}

export const RETRACTING_NOTE = "retraction-under-way";

/**
 * The retraction that is on the record while some of its events are still counted. There is at most one. The tables are
 * then neither what they were nor what the ledger gives.
 */
export function retractionUnderWay(db: Db): Retracting | undefined {
  const value = query<string>(db, "SELECT value FROM notes WHERE key = ?").pluck().get(RETRACTING_NOTE);
  return value === undefined ? undefined : JSON.parse(value);
}

export function isRetracting(db: Db): boolean {
  return retractionUnderWay(db) !== undefined;
}

export const RETRACTING = "A retraction is under way, so the figures are not final. Try again when it has ended.";

export function refuseWhileRetracting(db: Db): void {
  if (isRetracting(db)) throw new UserError(RETRACTING, 503);
}
