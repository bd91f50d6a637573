import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { dayOf, earliest, latest } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";

import { instantsOf } from "@/lib/base/window";
import { retractionEvent } from "@/lib/model/events/ledger";
import { readEvents } from "@/lib/store/queries/events";

/** The kinds of event that tell of the watched system, as opposed to Dissent's own running. */
const OBSERVED_TYPES = ["verdict", "gate", "approval", "freeze", "send", "scan", "canary"];

/** The first and last day with data, or null in an empty store. */
export function dataExtent(db: Db, zone: string): Window | null {
  const ends = OBSERVED_TYPES.flatMap((type) =>
    ["ASC", "DESC"].flatMap((direction) =>
      query<number>(db, `SELECT at FROM events WHERE type = ? AND NOT retracted ORDER BY at ${direction} LIMIT 1`)
        .pluck()
        .all(type),
    ),
  );
  return ends.length === 0 ? null : { from: dayOf(Math.min(...ends), zone), to: dayOf(Math.max(...ends), zone) };
}

/** Closes the open ends of a window. All history runs up to today, so that a silence since the last event shows. */
export function resolveWindow(db: Db, asked: Partial<Window>, zone: string, now: number): Window {
  const extent = dataExtent(db, zone);
  const to = asked.to ?? latest(dayOf(now, zone), extent?.to, asked.from);
  return { from: asked.from ?? earliest(to, extent?.from), to };
}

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
