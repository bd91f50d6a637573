import { type Db, prepared } from "@/db/connection";
import { type Day, dayOf } from "@/lib/base/days";
import { DECIDED, MARKS } from "@/lib/model/events/marks";
import { rollupZone } from "@/lib/store/queries/config";

const SPARSE_MARKS = Object.entries(MARKS).filter(([, bit]) => !(bit & (DECIDED | MARKS.undecided)));

/** Sums changes to the daily counts in memory, so that a batch writes each day of each stream once. */
export class Rollup {
  private readonly zone: string;
  private readonly changes = new Map<Day, Map<number, Map<number, number>>>();

  constructor(private readonly db: Db) {
    this.zone = rollupZone(db);
  }

  /** Counts a verdict's marks in, or with a `count` of -1 takes them out. */
  add(stream: number | null, at: number, marks: number, count = 1): void {
    if (stream === null || marks === 0) return;
    const byMarks = nested(nested(this.changes, dayOf(at, this.zone)), stream);
    byMarks.set(marks, (byMarks.get(marks) ?? 0) + count);
  }

  flush(): void {
    for (const [day, byStream] of this.changes) {
      for (const [stream, byMarks] of byStream) this.write(day, stream, byMarks);
    }
    this.changes.clear();
  }

  private write(day: Day, stream: number, byMarks: Map<number, number>): void {
    const change = (bits: number) => {
      let sum = 0;
      for (const [marks, count] of byMarks) if (marks & bits) sum += count;
      return sum;
    };
    const counts = [change(DECIDED), change(MARKS.disagreed), change(MARKS.undecided)];
    if (counts.some((count) => count !== 0)) prepared(this.db, ADD_DAILY).run(stream, day, ...counts);
    // Rows of zeros are dropped, so that the tables do not depend on the order of arrival either.
    if (counts.some((count) => count < 0)) prepared(this.db, DROP_EMPTY_DAILY).run(stream, day);
    for (const [mark, bit] of SPARSE_MARKS) {
      const count = change(bit);
      if (count !== 0) prepared(this.db, ADD_MARK).run(day, stream, mark, count);
      if (count < 0) prepared(this.db, DROP_EMPTY_MARK).run(day, stream, mark);
    }
  }
}

/** Counts every day afresh from the events' marks, as a change of zone requires. */
export function recountDays(db: Db): void {
  db.$client.exec("DELETE FROM daily; DELETE FROM daily_marks");
  const rollup = new Rollup(db);
  const page = prepared<{ seq: number; stream: number; at: number; marks: number }>(
    db,
    "SELECT seq, stream, at, marks FROM events WHERE seq > ? AND marks > 0 ORDER BY seq LIMIT 50000",
  );
  for (let rows = page.all(0); rows.length > 0; rows = page.all(rows.at(-1)?.seq)) {
    for (const row of rows) rollup.add(row.stream, row.at, row.marks);
    rollup.flush();
  }
}

function nested<Key, InnerKey, Value>(outer: Map<Key, Map<InnerKey, Value>>, key: Key): Map<InnerKey, Value> {
  let inner = outer.get(key);
  if (!inner) {
    inner = new Map();
    outer.set(key, inner);
  }
  return inner;
}

const ADD_DAILY = `INSERT INTO daily (stream, day, decided, disagreed, undecided) VALUES (?, ?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET decided = decided + excluded.decided, disagreed = disagreed + excluded.disagreed,
    undecided = undecided + excluded.undecided`;
const DROP_EMPTY_DAILY = "DELETE FROM daily WHERE stream = ? AND day = ? AND decided = 0 AND undecided = 0";
const ADD_MARK = `INSERT INTO daily_marks (day, stream, mark, count) VALUES (?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET count = count + excluded.count`;
const DROP_EMPTY_MARK = "DELETE FROM daily_marks WHERE day = ? AND stream = ? AND mark = ? AND count = 0";
