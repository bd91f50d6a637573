import { type Db, inSnapshot, inTransaction, prepared, query } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { holdEndedEvent, RETRACTED, supersededEvent } from "@/lib/model/events/holds";
import { correctionEvent, retractionEvent } from "@/lib/model/events/ledger";
import { ledgerSize, readEvents } from "@/lib/store/queries/events";
import { RETRACTING_NOTE, type Retracting } from "@/lib/store/queries/retracting";
import { record } from "./append";

export interface RetractionRequest {
  import: string;
  reason: string;
  by?: string;
}

/** An import's events when the ledger had `size`. `count` leaves out those that were retracted already. */
export interface Extent extends Retracting {
  count: number;
  size: number;
}

const OF_IMPORT = "origin IN (SELECT id FROM origins WHERE import = @import AND import <> '')";
const WITHDRAWING = [retractionEvent, correctionEvent, holdEndedEvent, supersededEvent].map(({ name }) => `'${name}'`);

/** It reads all the import's events, so ask before taking the lock. An `earlier` answer is given back if it still holds. */
export function extentOf(db: Db, id: string, earlier?: Extent): Extent {
  const changes = `SELECT 1 FROM events NOT INDEXED WHERE seq > @size AND (${OF_IMPORT} OR type IN (${WITHDRAWING.join()}))`;
  if (earlier && !query(db, changes).get(earlier)) return earlier;
  const counted = query<Pick<Extent, "first" | "last" | "count">>(
    db,
    `SELECT coalesce(min(seq), 0) AS first, coalesce(max(seq), 0) AS last, total(retracted <> ${RETRACTED}) AS count
     FROM events WHERE ${OF_IMPORT}`,
  );
  return inSnapshot(db, () => ({
    ...{ import: id, size: ledgerSize(db), first: 0, last: 0, count: 0 },
    ...counted.get({ import: id }),
  }));
}

/** Takes a wrong import out of the figures, on the record. Gives the number of events that it held. */
export function retract(db: Db, request: RetractionRequest, now: number, earlier?: Extent): number {
  if (!request.reason.trim()) throw new UserError("A retraction needs a reason: auditors will read it.");
  return inTransaction(db, () => {
    const { first, last, count } = extentOf(db, request.import, earlier);
    // An import that stored nothing may still hold rows that others stored.
    const isListed = query(db, "SELECT 1 FROM imports WHERE id = ?").get(request.import) !== undefined;
    if (!(last || isListed)) {
      throw new UserError(`No event came from an import "${request.import}". The Sources page lists the imports.`, 404);
    }
    if (readEvents(db, retractionEvent).some(({ data }) => data.import === request.import && data.last >= last)) {
      throw new UserError(`Import ${request.import} is already retracted.`, 409);
    }
    const data = { import: request.import, first, last, count };
    record(db, retractionEvent.create(now, data, { reason: request.reason }), request.by);
    return count;
  });
}

/** While it is set, recording the retraction takes nothing out, and the caller must. */
export function setUnderWay(db: Db, { import: id, first, last }: Retracting): void {
  prepared(db, "INSERT INTO notes VALUES (?, ?)").run(RETRACTING_NOTE, JSON.stringify({ import: id, first, last }));
}

export function clearUnderWay(db: Db, id: string): void {
  prepared(db, "DELETE FROM notes WHERE key = ? AND value ->> 'import' = ?").run(RETRACTING_NOTE, id);
}

/** The events that a retraction has yet to take out, in order: all of them, or those `among` some. */
export function unretracted(db: Db, retracting: Retracting, among?: number[]): number[] {
  const which = among ? "seq IN (SELECT value FROM json_each(@among)) AND +seq" : "seq";
  return query<number>(
    db,
    `SELECT seq FROM events NOT INDEXED
     WHERE ${which} BETWEEN @first AND @last AND retracted <> ${RETRACTED} AND ${OF_IMPORT} ORDER BY seq`,
  )
    .pluck()
    .all({ ...retracting, among: JSON.stringify(among ?? []) });
}

/** How many of a retracted import's events passed to other imports, after the ledger had `size`. */
export function countPassedOn(db: Db, extent: Extent): number {
  const passed = `SELECT count(*) FROM successors CROSS JOIN events USING (seq)
    WHERE seq BETWEEN @first AND @last AND successor > @size AND ${OF_IMPORT}`;
  return query<number>(db, passed).pluck().get(extent) ?? 0;
}
