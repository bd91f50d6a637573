import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import type { Mark } from "@/lib/model/events/marks";

/** Each load of a file without times gives all its rows one time. Someone may load a file for each checker. */
const MOST_LOADS = 20;
const FEWEST_PER_LOAD = 20;
/** With fewer verdicts than this on bad work or on good, there is nothing to compare yet. */
const FEWEST_LABELLED = 10;

/** Whether the store holds only a benchmark: labelled verdicts that came without times, and so have no trend to review. */
export function isUndatedBenchmark(db: Db): boolean {
  const exists = (rows: string) => query(db, `SELECT 1 FROM ${rows} LIMIT 1`).get() !== undefined;
  const nextTime = query<number>(
    db,
    "SELECT at FROM events INDEXED BY events_by_type WHERE type = 'verdict' AND at > ? AND NOT retracted ORDER BY at LIMIT 1",
  ).pluck();

  const labelled = (...marks: Mark[]) =>
    query<number>(db, "SELECT total(count) FROM daily_marks WHERE mark IN (?, ?)")
      .pluck()
      .get(...marks) ?? 0;

  let loads = 0;
  for (let at = nextTime.get(0); at !== undefined; at = nextTime.get(at)) if (++loads > MOST_LOADS) return false;
  const verdicts = query<number>(db, "SELECT total(decided + undecided) FROM daily").pluck().get() ?? 0;
  return (
    loads > 0 &&
    verdicts >= FEWEST_PER_LOAD * loads &&
    // A log with dates and no times has few times too, but each of its pairs has several days.
    !exists("daily WHERE decided + undecided > 0 GROUP BY stream HAVING count(*) > 1") &&
    Math.min(labelled("caught", "missed"), labelled("false_rejection", "passed")) >= FEWEST_LABELLED &&
    // What a gate or canaries show belongs on the review.
    !exists("events WHERE type IN ('gate', 'send', 'draft', 'scan', 'canary')")
  );
}
