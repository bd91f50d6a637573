import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { Clock } from "@/lib/base/clock";
import { dayOf, earliest, latest } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import { instantsOf } from "@/lib/base/window";
import { holdEndedEvent, RETRACTED } from "@/lib/model/events/holds";
import { correctionEvent, retractionEvent } from "@/lib/model/events/ledger";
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
export function resolveWindow(db: Db, asked: Partial<Window>, zone: string, time: number | Clock): Window {
  const extent = dataExtent(db, zone);
  const to = asked.to ?? latest(Clock.at(time).today(zone), extent?.to, asked.from);
  return { from: asked.from ?? earliest(to, extent?.from), to };
}

/** How many of a window's events were retracted or corrected. A retraction can take a finding away, so it must never be silent. */
export function retractedCount(db: Db, window: Window, zone: string): number {
  const retractedImports = readEvents(db, retractionEvent).map(({ data }) => data.import);
  const correctedImports = query<string>(
    db,
    `SELECT DISTINCT o.import FROM events c INDEXED BY events_by_type CROSS JOIN ledger l ON l.seq = c.seq
     CROSS JOIN json_each(l.leaf, '$.data.events') CROSS JOIN events e ON e.seq = value CROSS JOIN origins o ON o.id = e.origin
     WHERE c.type = ?`,
  );
  const imports = [...retractedImports, ...correctedImports.pluck().all(correctionEvent.name)];
  const keys = readEvents(db, holdEndedEvent).flatMap(({ data }) => (data.outcome === "retracted" ? data.key : []));
  const { start, end } = instantsOf(window, zone);
  const count = query<number>(
    db,
    `SELECT count(*) FROM events INDEXED BY events_by_origin
     WHERE origin IN (SELECT id FROM origins WHERE import IN (SELECT value FROM json_each(@imports))
         UNION ALL SELECT origins.id FROM json_each(@keys) CROSS JOIN origins ON origins.key = value)
       AND at >= @start AND at < @end AND retracted = ${RETRACTED}`,
  );
  return count.pluck().get({ imports: JSON.stringify(imports), keys: JSON.stringify(keys), start, end }) ?? 0;
}
