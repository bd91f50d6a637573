import { type Db, prepared } from "@/db/connection";
import { HELD, RETRACTED } from "@/lib/model/events/holds";
import type { Leaf } from "@/lib/model/events/leaf";
import type { StoryEvent } from "@/lib/model/events/marks";
import { type Retracting, retractionUnderWay } from "@/lib/store/queries/retracting";
import { PROJECTIONS } from "./features";
import { Rollup } from "./rollup";
import { remarkStories } from "./stories";

interface Row {
  seq: number;
  at: number;
  stream: number | null;
  marks: number;
  proposal: string | null;
  retracted: number;
  leaf: string;
}

const ROWS =
  "SELECT e.seq, e.at, e.stream, e.marks, e.proposal, e.retracted, l.leaf FROM events e JOIN ledger l USING (seq)";

/** Takes an import's events out of every count, whether they stood or were held. */
export function projectRetraction(db: Db, retraction: Retracting): void {
  // Whoever set the note takes them out a slice at a time. A replay has no such note.
  if (retractionUnderWay(db)?.import === retraction.import) return;
  const page = prepared<Row>(
    db,
    `${ROWS} WHERE e.seq > ? AND e.seq <= ? AND e.retracted <> ${RETRACTED}
       AND e.origin IN (SELECT id FROM origins WHERE import = ?) ORDER BY e.seq LIMIT 10000`,
  );
  const after = (seq = retraction.last) => page.all(seq, retraction.last, retraction.import);
  for (let rows = after(retraction.first - 1); rows.length > 0; rows = after(rows.at(-1)?.seq)) retractRows(db, rows);
}

/** Also frees their identities, so that they can be loaded again. */
export function retractRows(db: Db, rows: Row[]): void {
  withdraw(db, rows, RETRACTED);
  for (const row of rows) prepared(db, "DELETE FROM identities WHERE identity = ? ->> 'identity'").run(row.leaf);
}

/** Held events keep their identities, so that a retry adds nothing. */
export function projectHold(db: Db, { first, last }: { first: number; last: number }): void {
  withdraw(db, prepared<Row>(db, `${ROWS} WHERE e.seq BETWEEN ? AND ? AND NOT e.retracted`).all(first, last), HELD);
}

/** Retracts single events that others take the place of. */
export function projectWithdrawn(db: Db, seqs: number[]): void {
  const unretracted = prepared<Row>(db, `${ROWS} WHERE e.seq = ? AND e.retracted <> ${RETRACTED}`);
  retractRows(
    db,
    seqs.flatMap((seq) => unretracted.all(seq)),
  );
}

/** A key's held events, a page at a time. Those that a retraction has yet to reach are held no longer. */
export function* heldPages(db: Db, key: string): Generator<Row[]> {
  const page = prepared<Row>(
    db,
    `${ROWS} WHERE e.retracted = ${HELD} AND e.seq > ? AND (SELECT key FROM origins WHERE id = e.origin) = ?
       AND NOT (e.seq <= ? AND (SELECT import FROM origins WHERE id = e.origin) = ?)
     ORDER BY e.seq LIMIT 10000`,
  );
  const retracting = retractionUnderWay(db);
  const after = (seq = 0) => page.all(seq, key, retracting?.last ?? 0, retracting?.import ?? "");
  for (let rows = after(); rows.length > 0; rows = after(rows.at(-1)?.seq)) yield rows;
}

function withdraw(db: Db, rows: Row[], as: typeof RETRACTED | typeof HELD): void {
  const rollup = new Rollup(db);
  const stories = new Map<string, StoryEvent[]>();
  for (const row of rows) {
    prepared(db, "UPDATE events SET retracted = ?, marks = 0 WHERE seq = ?").run(as, row.seq);
    rollup.add(row.stream, row.at, row.marks, -1);
    if (row.proposal !== null) stories.set(row.proposal, []);
  }
  remarkStories(db, stories, rollup);
  rollup.flush();
  const counted = rows.flatMap((row): Leaf[] => (row.retracted ? [] : [JSON.parse(row.leaf)]));
  for (const projection of PROJECTIONS) projection.retract?.(db, counted);
}
