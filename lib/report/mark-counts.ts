import { type Db, prepared } from "@/db/connection";
import { sumOf } from "@/lib/collections";
import type { Mark } from "@/lib/ledger/marks";
import type { Window } from "@/lib/time/window";
import type { Stream } from "./history";

export type MarkCounter = (
  streams: readonly Stream[],
  mark: Exclude<Mark, "approved" | "disagreed" | "undecided">,
) => number;

/** Reads a window's rollup of marks once, and then answers for any set of streams. `only` saves summing the rest. */
export function markCounter(db: Db, { from, to }: Window, only?: Mark[]): MarkCounter {
  const wanted = only ? `AND +mark IN (${only.map((mark) => `'${mark}'`)})` : "";
  const rows = prepared<{ stream: number; mark: string; count: number }>(
    db,
    `SELECT stream, mark, sum(count) AS count FROM daily_marks
     WHERE day BETWEEN ? AND ? ${wanted} GROUP BY stream, mark`,
  ).all(from, to);
  const counts = new Map(rows.map((row) => [`${row.stream} ${row.mark}`, row.count]));
  return (streams, mark) => sumOf(streams, (stream) => counts.get(`${stream.id} ${mark}`) ?? 0);
}
