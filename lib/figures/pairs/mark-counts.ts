import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { sumOf } from "@/lib/base/collections";
import type { Window } from "@/lib/base/window";
import type { Mark } from "@/lib/model/events/marks";
import type { Stream } from "@/lib/store/queries/streams";

export type MarkCounter = (
  streams: readonly Stream[],
  mark: Exclude<Mark, "approved" | "disagreed" | "undecided">,
) => number;

/** Reads a window's rollup of marks once, and then answers for any set of streams. `only` saves summing the rest. */
export function markCounter(db: Db, { from, to }: Window, only?: Mark[]): MarkCounter {
  const wanted = only ? `AND +mark IN (${only.map((mark) => `'${mark}'`)})` : "";
  const rows = query<{ stream: number; mark: string; count: number }>(
    db,
    `SELECT stream, mark, sum(count) AS count FROM daily_marks
     WHERE day BETWEEN ? AND ? ${wanted} GROUP BY stream, mark`,
  ).all(from, to);
  const counts = new Map(rows.map((row) => [`${row.stream} ${row.mark}`, row.count]));
  return (streams, mark) => sumOf(streams, (stream) => counts.get(`${stream.id} ${mark}`) ?? 0);
}
