import { type Db, prepared } from "@/db/connection";
import type { Leaf } from "@/lib/model/events/leaf";
import type { StoryEvent } from "@/lib/model/events/marks";
import { PROJECTIONS } from "./features";
import { Rollup } from "./rollup";
import { remarkStories } from "./stories";

interface Row {
  seq: number;
  at: number;
  stream: number | null;
  marks: number;
  proposal: string | null;
  leaf: string;
}

/** Takes an import's events out of every count, and frees their identities so that they can be loaded again. */
export function projectRetraction(db: Db, retraction: { import: string; first: number; last: number }): void {
  const page = prepared<Row>(
    db,
    `SELECT e.seq, e.at, e.stream, e.marks, e.proposal, l.leaf FROM events e JOIN ledger l USING (seq)
     WHERE e.seq > ? AND e.seq <= ? AND NOT e.retracted AND e.origin IN (SELECT id FROM origins WHERE import = ?)
     ORDER BY e.seq LIMIT 10000`,
  );
  const after = (seq = retraction.last) => page.all(seq, retraction.last, retraction.import);
  for (let rows = after(retraction.first - 1); rows.length > 0; rows = after(rows.at(-1)?.seq)) withdraw(db, rows);
}

function withdraw(db: Db, rows: Row[]): void {
  const rollup = new Rollup(db);
  const stories = new Map<string, StoryEvent[]>();
  const leaves = rows.map((row): Leaf => JSON.parse(row.leaf));
  for (const row of rows) {
    prepared(db, "UPDATE events SET retracted = 1, marks = 0 WHERE seq = ?").run(row.seq);
    rollup.add(row.stream, row.at, row.marks, -1);
    if (row.proposal !== null) stories.set(row.proposal, []);
  }
  for (const leaf of leaves) prepared(db, "DELETE FROM identities WHERE identity = ?").run(leaf.identity);
  remarkStories(db, stories, rollup);
  rollup.flush();
  for (const projection of PROJECTIONS) projection.retract?.(db, leaves);
}
