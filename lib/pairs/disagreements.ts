import { type Db, prepared } from "@/db/connection";
import type { VerdictData } from "@/lib/ledger/events";
import { FIRST_NOTABLE, MARKS } from "@/lib/ledger/marks";
import { decodeEvent, type StoredEvent } from "@/lib/ledger/read";
import type { Stream } from "@/lib/report/history";

export type Disagreement = StoredEvent<VerdictData, { reason?: string }>;

/** The newest disagreements that count in these streams, between two instants. */
export function latestDisagreements(
  db: Db,
  streams: readonly Stream[],
  { start, end }: { start: number; end: number },
  limit: number,
): Disagreement[] {
  return prepared<{ leaf: string; text: string | null }>(
    db,
    `SELECT leaf, text FROM (
       SELECT seq, at FROM events INDEXED BY events_notable
       WHERE stream IN (SELECT value FROM json_each(?)) AND at >= ? AND at < ?
         AND marks >= ${FIRST_NOTABLE} AND marks & ${MARKS.disagreed} AND NOT retracted
       ORDER BY at DESC, seq DESC LIMIT ?
     ) AS newest JOIN ledger USING (seq) ORDER BY at DESC, seq DESC`,
  )
    .all(JSON.stringify(streams.map(({ id }) => id)), start, end, limit)
    .map((row) => decodeEvent(row));
}
