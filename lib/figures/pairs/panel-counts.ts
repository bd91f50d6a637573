import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { type Day, dayOf } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import { DECIDED, MARKS } from "@/lib/model/events/marks";
import { VETO } from "@/lib/model/panel-votes";
import { rollupZone } from "@/lib/store/queries/config";
import type { DayCounts } from "./days";
import type { SeatedPanel } from "./pooling";

const OF_PANEL = "panel = @panel AND maker IN (SELECT value FROM json_each(@makers))";
const having = (bits: number) => `sum(iif(marks & ${bits}, count, 0))`;

/**
 * Where votes are missing, vetoes still settle proposals and approvals cannot, which would inflate disagreement. So a
 * veto counts as undecided on a day when more proposals stayed open than passed.
 */
const SHORT_DAYS = `SELECT day FROM panel_daily WHERE ${OF_PANEL}
  GROUP BY day HAVING ${having(MARKS.undecided)} > ${having(MARKS.approved)}`;
const COUNTED = `(SELECT day, count, iif(marks & ${VETO} AND day IN (${SHORT_DAYS}), ${MARKS.undecided}, marks) AS marks
  FROM panel_daily WHERE ${OF_PANEL})`;

/** The panel's own daily counts, from the start of history. */
export function panelDays(db: Db, panel: SeatedPanel, to: Day): DayCounts[] {
  return query<DayCounts>(
    db,
    `SELECT day, ${having(DECIDED)} AS decided, ${having(MARKS.disagreed)} AS disagreed,
       ${having(MARKS.undecided)} AS undecided
     FROM ${COUNTED} WHERE day <= @to GROUP BY day ORDER BY day`,
  ).all({ ...keyOf(panel), to });
}

/** How many of its verdicts in a window have one of these marks. */
export function panelCount(db: Db, panel: SeatedPanel, bits: number, { from, to }: Window): number {
  const sum = query<number>(
    db,
    `SELECT total(count) FROM ${COUNTED} WHERE day BETWEEN @from AND @to AND marks & @bits`,
  );
  return sum.pluck().get({ ...keyOf(panel), from, to, bits }) ?? 0;
}

/** The votes that settled those verdicts, one for each. */
export function decidingVotes(db: Db, panel: SeatedPanel, bits: number, span: { start: number; end: number }) {
  const shortDays = new Set(query<Day>(db, SHORT_DAYS).pluck().all(keyOf(panel)));
  const zone = rollupZone(db);
  const verdicts = query<{ seq: number; at: number; marks: number }>(
    db,
    `SELECT seq, at, marks FROM panel_verdicts WHERE ${OF_PANEL} AND at >= @start AND at < @end AND marks & @bits`,
  ).all({ ...keyOf(panel), ...span, bits: bits | VETO });
  return verdicts.flatMap(({ seq, at, marks }) => {
    const counted = marks & VETO && shortDays.has(dayOf(at, zone)) ? MARKS.undecided : marks;
    return counted & bits ? seq : [];
  });
}

function keyOf({ name, streams }: SeatedPanel) {
  return { panel: name, makers: JSON.stringify([...new Set(streams.map(({ maker }) => maker))]) };
}
