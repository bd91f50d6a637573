import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { perhapsStored } from "@/lib/store/queries/events";

/** The standing event that has each of these identities. */
export function standingWith(db: Db, identities: (string | undefined)[]): Map<string, number> {
  const found = query<{ identity: string; seq: number }>(
    db,
    `SELECT identity, seq FROM json_each(?) CROSS JOIN identities ON identity = value CROSS JOIN events USING (seq)
     WHERE NOT retracted`,
  );
  const wanted = JSON.stringify(perhapsStored(db, identities));
  return new Map(found.all(wanted).map(({ identity, seq }) => [identity, seq]));
}

/** The stored events that are equal but for their number among their equals. */
export function numberedEquals(db: Db, base: string): { identity: string; seq: number }[] {
  const equals = "SELECT identity, seq FROM identities WHERE identity > @base || '.' AND identity < @base || '/'";
  return query<{ identity: string; seq: number }>(db, equals).all({ base });
}

/** The checker's version in each stored verdict that has one of these identities. It is empty where the log named none. */
export function versionsWith(db: Db, identities: string[]): { identity: string; seq: number; version: string }[] {
  return query<{ identity: string; seq: number; version: string }>(
    db,
    `SELECT identity, seq, coalesce(leaf ->> '$.data.checker_version', '') AS version
     FROM json_each(?) CROSS JOIN identities ON identity = value CROSS JOIN ledger USING (seq)`,
  ).all(JSON.stringify(identities));
}

/** For each of these identities, the highest number that a standing event up to `last` has among its equals. */
export function highestNumbers(db: Db, bases: string[], last: number): Map<string, number> {
  const found = query<{ base: string; highest: number }>(
    db,
    `SELECT value AS base, max(CAST(substr(identity, length(value) + 2) AS INTEGER)) AS highest
     FROM json_each(?) CROSS JOIN identities ON identity > value || '.' AND identity < value || '/'
     CROSS JOIN events USING (seq) WHERE seq <= ? AND NOT retracted GROUP BY value`,
  );
  return new Map(found.all(JSON.stringify(bases), last).map(({ base, highest }) => [base, highest]));
}

/** The names in the standing events of one type and some instants, up to `last`. */
export function idsAt(db: Db, type: string, instants: number[], last: number, limit: number) {
  return query<{ seq: number; at: number } & Record<"id" | "maker" | "checker", string | null>>(
    db,
    `SELECT e.seq, e.at, leaf ->> '$.data.id' AS id, leaf ->> '$.data.maker' AS maker, leaf ->> '$.data.checker' AS checker
     FROM json_each(?) CROSS JOIN events e INDEXED BY events_by_type ON e.type = ? AND e.at = value AND e.seq <= ?
     CROSS JOIN ledger l ON l.seq = e.seq WHERE NOT e.retracted LIMIT ?`,
  ).all(JSON.stringify(instants), type, last, limit);
}

/** The events, held ones too, that have one of these identities, with or without a number among their equals. */
export function eventsLike(db: Db, bases: string[]): number[] {
  const like = `SELECT seq FROM json_each(@bases) CROSS JOIN identities ON identity = value
    UNION ALL SELECT seq FROM json_each(@bases) CROSS JOIN identities ON identity > value || '.' AND identity < value || '/'`;
  return query<number>(db, like)
    .pluck()
    .all({ bases: JSON.stringify(bases) });
}
