import { type Db, prepared } from "@/db/connection";
import { retractionEvent } from "@/lib/ledger/events";
import { addDays, type Day, earliest, startOfDay } from "@/lib/time/days";
import { instantsOf, type Window, weekOf, windowOfWeek } from "@/lib/time/window";
import { signOffEvent } from "./events";

/** A day that is not over, or lies before the first data, is not a gap. */
export type DayState = "data" | "none" | "outside";

export interface WeekState {
  week: string;
  /** `changed` is signed, but events of that week were stored or retracted afterwards. */
  state: "signed" | "changed" | "unsigned" | "in_progress" | "no_data";
}

const WEEKS_SHOWN = 12;
const WEEKS_AHEAD = 2;

export function addWeeks(week: string, count: number): string {
  return weekOf(addDays(windowOfWeek(week).from, 7 * count));
}

/** Which days of a week have data. `watched` runs from the first data to today. */
export function daysOfWeek(db: Db, window: Window, watched: Window, zone: string): { day: Day; state: DayState }[] {
  return [0, 1, 2, 3, 4, 5, 6].map((offset) => {
    const day = addDays(window.from, offset);
    if (hasData(db, { from: day, to: day }, zone)) return { day, state: "data" };
    return { day, state: day < watched.from || day >= watched.to ? "outside" : "none" };
  });
}

/** The run of weeks around the one on show, oldest first, and which of them were signed. */
export function weeksAround(db: Db, week: string, watched: Window, zone: string): WeekState[] {
  const current = weekOf(watched.to);
  const last = earliest(addWeeks(week, WEEKS_AHEAD), current);
  const weeks = Array.from({ length: WEEKS_SHOWN }, (_, index) => addWeeks(last, index + 1 - WEEKS_SHOWN)).filter(
    (each) => each >= weekOf(watched.from),
  );
  const signed = signedWeeks(db, startOfDay(windowOfWeek(weeks[0] ?? week).from, zone));
  return weeks.map((each) => {
    const signOff = signed.get(each);
    if (signOff)
      return { week: each, state: changedAfter(db, signOff, windowOfWeek(each), zone) ? "changed" : "signed" };
    if (!hasData(db, windowOfWeek(each), zone)) return { week: each, state: "no_data" };
    return { week: each, state: each === current ? "in_progress" : "unsigned" };
  });
}

/** Canaries and scans are Dissent's own doing, so they do not make up for a log that stopped. */
const LOGGED = ["verdict", "gate", "approval", "send"];
const LOGGED_TYPES = JSON.stringify(LOGGED);

function hasData(db: Db, window: Window, zone: string): boolean {
  const { start, end } = instantsOf(window, zone);
  const first = prepared(
    db,
    `SELECT 1 FROM events INDEXED BY events_by_type
     WHERE type IN (SELECT value FROM json_each(?)) AND at >= ? AND at < ? AND NOT retracted LIMIT 1`,
  );
  return first.get(LOGGED_TYPES, start, end) !== undefined;
}

/** The number of each week's newest sign-off. Reads only the week of each, since one holds every pair's figures. */
function signedWeeks(db: Db, since: number): Map<string, number> {
  const rows = prepared<{ week: string; seq: number }>(
    db,
    `SELECT leaf ->> '$.data.week' AS week, max(seq) AS seq FROM events JOIN ledger USING (seq)
     WHERE type = ? AND at >= ? GROUP BY 1`,
  );
  return new Map(rows.all(signOffEvent.name, since).map(({ week, seq }) => [week, seq]));
}

const FIGURE_TYPES = JSON.stringify([...LOGGED, "label", "freeze"]);

/** Whether the window's standing events differ from what they were at event `seq`. It reads indexes, and builds no report. */
function changedAfter(db: Db, seq: number, window: Window, zone: string): boolean {
  const scope = { ...instantsOf(window, zone), seq };
  const added = prepared(
    db,
    `SELECT 1 FROM events INDEXED BY events_by_type
     WHERE type IN (SELECT value FROM json_each(@types)) AND at >= @start AND at < @end AND seq > @seq AND NOT retracted
     LIMIT 1`,
  );
  const removed = prepared(
    db,
    `SELECT 1 FROM events INDEXED BY events_by_origin
     WHERE origin IN (SELECT id FROM origins WHERE import IN (
         SELECT leaf ->> '$.data.import' FROM events INDEXED BY events_by_type JOIN ledger USING (seq)
         WHERE type = @retraction AND seq > @seq))
       AND at >= @start AND at < @end AND seq < @seq LIMIT 1`,
  );
  return (
    (added.get({ ...scope, types: FIGURE_TYPES }) ?? removed.get({ ...scope, retraction: retractionEvent.name })) !==
    undefined
  );
}
