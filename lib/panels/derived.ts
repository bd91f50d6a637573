import { type Db, prepared } from "@/db/connection";
import { DECIDED, MARKS } from "@/lib/ledger/marks";
import type { DayCounts, Stream } from "@/lib/report/history";
import type { Day } from "@/lib/time/days";
import type { Window } from "@/lib/time/window";
import type { Seats } from "./votes";

/** A declared panel as the checker of one maker. */
export interface SeatedPanel extends Seats {
  name: string;
  /** The streams of its seats' verdicts on that maker's work. */
  streams: Stream[];
}

const OF_PANEL = "panel = ? AND maker IN (SELECT value FROM json_each(?))";

/** The panel's own daily counts, from the start of history. */
export function panelDays(db: Db, panel: SeatedPanel, to: Day): DayCounts[] {
  const having = (bits: number) => `sum(iif(marks & ${bits}, count, 0))`;
  return prepared<DayCounts>(
    db,
    `SELECT day, ${having(DECIDED)} AS decided, ${having(MARKS.disagreed)} AS disagreed,
       ${having(MARKS.undecided)} AS undecided
     FROM panel_daily WHERE ${OF_PANEL} AND day <= ? GROUP BY day ORDER BY day`,
  ).all(...keyOf(panel), to);
}

/** How many of its verdicts in a window have one of these marks. */
export function panelCount(db: Db, panel: SeatedPanel, bits: number, { from, to }: Window): number {
  const sum = prepared<number>(
    db,
    `SELECT total(count) FROM panel_daily WHERE ${OF_PANEL} AND day BETWEEN ? AND ? AND marks & ?`,
  );
  return sum.pluck().get(...keyOf(panel), from, to, bits) ?? 0;
}

/** The votes that settled those verdicts, one for each. */
export function decidingVotes(db: Db, panel: SeatedPanel, bits: number, span: { start: number; end: number }) {
  return prepared<number>(db, `SELECT seq FROM panel_verdicts WHERE ${OF_PANEL} AND at >= ? AND at < ? AND marks & ?`)
    .pluck()
    .all(...keyOf(panel), span.start, span.end, bits);
}

function keyOf({ name, streams }: SeatedPanel): [string, string] {
  return [name, JSON.stringify([...new Set(streams.map(({ maker }) => maker))])];
}
