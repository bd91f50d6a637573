import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import type { Stream } from "./streams";
import { idsOf } from "./streams";

export interface LastHeard {
  at: number;
  source: string;
}

/** The latest standing verdict before `end` in any of these streams. */
export function lastVerdictOf(db: Db, streams: readonly Stream[], end: number): LastHeard | undefined {
  return query<LastHeard>(db, LAST_OF_STREAMS).get(idsOf(streams), end);
}

/** The latest standing event before `end` from a source. */
export function lastEventOf(db: Db, source: string, end: number): LastHeard | undefined {
  return query<LastHeard>(db, LAST_OF_SOURCE).get(end, source);
}

const LAST_OF_STREAMS = `SELECT events.at, origins.source FROM json_each(?) CROSS JOIN events ON events.seq = (
    SELECT seq FROM events INDEXED BY events_by_stream
    WHERE stream = value AND at < ? AND type = 'verdict' AND NOT retracted ORDER BY at DESC LIMIT 1
  ) LEFT JOIN origins ON origins.id = events.origin ORDER BY events.at DESC LIMIT 1`;

const LAST_OF_SOURCE = `SELECT events.at, origins.source FROM origins CROSS JOIN events ON events.seq = (
    SELECT seq FROM events WHERE origin = origins.id AND at < ? AND NOT retracted ORDER BY at DESC LIMIT 1
  ) WHERE origins.source = ? ORDER BY events.at DESC LIMIT 1`;
