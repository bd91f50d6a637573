import type { Db } from "@/db/connection";
import { prepared, query } from "@/db/connection";
import type { repeats } from "@/db/schema/ingest";
import { pushTo } from "@/lib/base/collections";

/** One source of one import. */
export interface PartName {
  import: string;
  source: string;
}

/** Notes that an import held these events too, so that they can outlast the import that stored them. */
export function addRepeats(db: Db, part: PartName, seqs: number[]): void {
  const runs: { first: number; last: number }[] = [];
  for (const seq of seqs.toSorted((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run && seq <= run.last + 1) run.last = seq;
    else runs.push({ first: seq, last: seq });
  }
  const insert = prepared(db, "INSERT OR IGNORE INTO repeats VALUES (?, ?, ?, ?)");
  for (const { first, last } of runs) insert.run(part.import, part.source, first, last);
}

/** Gives a function from an event to the imports that held it as a duplicate. */
export function repeatersOf(db: Db, seqs: number[]): (seq: number) => PartName[] {
  const sorted = seqs.toSorted((a, b) => a - b);
  const runs = query<typeof repeats.$inferSelect>(
    db,
    "SELECT * FROM repeats WHERE last >= ? AND first <= ? ORDER BY first DESC",
  ).all(sorted[0], sorted.at(-1));
  const found = new Map<number, PartName[]>();
  let open: typeof runs = [];
  for (const seq of sorted) {
    while ((runs.at(-1)?.first ?? Number.POSITIVE_INFINITY) <= seq) open = [...open, ...runs.splice(-1)];
    if (open.some(({ last }) => last < seq)) open = open.filter(({ last }) => last >= seq);
    if (open.length > 0) found.set(seq, open);
  }
  return (seq) => found.get(seq) ?? [];
}

export function addSuccessor(db: Db, seq: number, successor: number): void {
  prepared(db, "INSERT OR REPLACE INTO successors VALUES (?, ?)").run(seq, successor);
}

/** For each of these events that took another's place, the earlier ones for its row, newest first. */
export function predecessorsOf(db: Db, seqs: number[]): Map<number, number[]> {
  const found = query<{ latest: number; seq: number }>(
    db,
    `WITH RECURSIVE earlier(latest, seq) AS (
       SELECT value, seq FROM json_each(?) CROSS JOIN successors ON successor = value
       UNION SELECT latest, s.seq FROM earlier CROSS JOIN successors s ON s.successor = earlier.seq)
     SELECT * FROM earlier ORDER BY seq DESC`,
  ).all(JSON.stringify(seqs));
  const chains = new Map<number, number[]>();
  for (const { latest, seq } of found) pushTo(chains, latest, seq);
  return chains;
}

/** The events that stand for an import's rows today, whichever import stored them. */
export function eventsHeldBy(db: Db, part: PartName): number[] {
  const held = query<number>(
    db,
    `WITH RECURSIVE held(seq) AS (
       SELECT seq FROM events WHERE origin IN (SELECT id FROM origins WHERE import = @import AND source = @source)
       UNION SELECT e.seq FROM repeats r CROSS JOIN events e ON e.seq BETWEEN r.first AND r.last
         WHERE r.import = @import AND r.source = @source
       UNION SELECT successor FROM held CROSS JOIN successors USING (seq))
     SELECT seq FROM held CROSS JOIN events USING (seq) WHERE NOT retracted ORDER BY seq`,
  );
  return held.pluck().all({ import: part.import, source: part.source });
}

/** The standing events that an import stored. */
export function eventsStoredBy(db: Db, id: string): number[] {
  const stored =
    "SELECT seq FROM events WHERE origin IN (SELECT id FROM origins WHERE import = ? AND import <> '') AND NOT retracted ORDER BY seq";
  return query<number>(db, stored).pluck().all(id);
}

export function standingAmong(db: Db, seqs: number[]): number[] {
  const standing = "SELECT seq FROM json_each(?) CROSS JOIN events ON seq = value WHERE NOT retracted";
  return query<number>(db, standing).pluck().all(JSON.stringify(seqs));
}
