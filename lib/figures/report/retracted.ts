import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { instantsOf, type Window } from "@/lib/base/window";
import { retractionEvent } from "@/lib/model/events/ledger";
import { readEvents } from "@/lib/store/queries/events";

/** How many of a window's events were retracted. A retraction can take a finding away, so it must never be silent. */
export function retractedCount(db: Db, window: Window, zone: string): number {
  const imports = readEvents(db, retractionEvent).map(({ data }) => data.import);
  const { start, end } = instantsOf(window, zone);
  const count = query<number>(
    db,
    `SELECT count(*) FROM events INDEXED BY events_by_origin
     WHERE origin IN (SELECT id FROM origins WHERE import IN (SELECT value FROM json_each(?)))
       AND at >= ? AND at < ? AND retracted`,
  );
  return count.pluck().get(JSON.stringify(imports), start, end) ?? 0;
}
