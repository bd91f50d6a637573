import { type Db, prepared } from "@/db/connection";
import { retractionEvent } from "@/lib/ledger/events";
import { readEvents } from "@/lib/ledger/read";
import { instantsOf, type Window } from "@/lib/time/window";

/** How many of a window's events were retracted. A retraction can take a finding away, so it must never be silent. */
export function retractedCount(db: Db, window: Window, zone: string): number {
  const imports = readEvents(db, retractionEvent).map(({ data }) => data.import);
  const { start, end } = instantsOf(window, zone);
  const count = prepared<number>(
    db,
    `SELECT count(*) FROM events INDEXED BY events_by_origin
     WHERE origin IN (SELECT id FROM origins WHERE import IN (SELECT value FROM json_each(?)))
       AND at >= ? AND at < ? AND retracted`,
  );
  return count.pluck().get(JSON.stringify(imports), start, end) ?? 0;
}
