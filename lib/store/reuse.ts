import { hash } from "node:crypto";
import { serialize } from "node:v8";
import type { z } from "zod";
import { type Db, inSnapshot, query } from "@/db/connection";
import { Clock } from "@/lib/base/clock";
import type { Config } from "@/lib/model/config/schema";
import { note } from "./work/notes";

/** A result weighs one for each of its values, and for each question that it put to the clock. */
const MOST_WEIGHT = 6_000_000;
const MOST_RESULTS = 32;

interface Kept {
  value: unknown;
  clock: Clock;
  weight: number;
}

interface Shelf {
  /** Of the database and the config that every result here was built from. */
  version?: string;
  /** The one that was used longest ago comes first. */
  results: Map<string, Kept>;
  /** In `inReusingSnapshot`, how many rows the connection had changed when that began. */
  snapshot?: number;
  /** How many of its changes were heartbeats. */
  heartbeats: number;
  isBuilding: boolean;
}

/** On `globalThis`, because the jobs, the pages and the routes each bundle their own copy of this module. */
const shared = globalThis as { dissentShelves?: WeakMap<Db, Shelf> };

/**
 * Makes a function that gives what `build` would, and builds only when that could differ from the last time. It keeps no
 * list of what a result depends on: any write to the database by anyone, any change of the config, or another answer from
 * the clock ends the reuse. So `build` may read those three and its arguments, and nothing else. Its result must be plain
 * data, and is frozen, since callers share it.
 */
export function reusable<Asked, Result>(
  name: string,
  build: (db: Db, config: Config, asked: Asked, clock: Clock) => Result,
): (db: Db, config: Config, asked: Asked, now: number) => Result {
  return (db, config, asked, now) =>
    inReusingSnapshot(db, () => {
      const shelf = shelfOf(db);
      const clock = new Clock(now);
      if (shelf.isBuilding) throw new Error("A build may not reuse another, whose questions its clock would not hear.");
      // Any other transaction may hold writes that are then rolled back, which no version would show.
      if (shelf.snapshot !== ownChanges(db)) return build(db, config, asked, clock);

      const { results } = shelf;
      const version = `${databaseVersion(db)} ${digestOf(config)}`;
      if (version !== shelf.version) results.clear();
      shelf.version = version;
      const key = `${name} ${digestOf(asked)}`;
      let kept = results.get(key);
      results.delete(key);
      if (!kept?.clock.answersTheSameAt(now)) {
        const value = whileBuilding(shelf, () => build(db, config, asked, clock));
        kept = { value, clock, weight: freeze(value) + clock.questions };
      }
      results.set(key, kept);
      trim(results);
      return kept.value as Result;
    });
}

/** Like `inSnapshot`, for work in which a reused result and other reading must agree. */
export function inReusingSnapshot<Result>(db: Db, work: () => Result): Result {
  if (db.$client.inTransaction) return work();
  const shelf = shelfOf(db);
  shelf.snapshot = ownChanges(db);
  try {
    return inSnapshot(db, work);
  } finally {
    shelf.snapshot = undefined;
  }
}

/** A note that even an idle server writes every minute. Writing it ends no reuse, so a build that reads it fails. */
export function heartbeatNote<Value>(key: string, schema: z.ZodType<Value>): ReturnType<typeof note<Value>> {
  const { get, set, trySet } = note(key, schema);
  const uncounted = (write: typeof set) => (db: Db, value: Value) => {
    const before = ownChanges(db);
    write(db, value);
    shelfOf(db).heartbeats += ownChanges(db) - before;
  };
  return {
    get(db) {
      if (shelfOf(db).isBuilding) throw new Error(`A result that is reused may not depend on the note ${key}.`);
      return get(db);
    },
    set: uncounted(set),
    trySet: uncounted(trySet),
  };
}

function shelfOf(db: Db): Shelf {
  shared.dissentShelves ??= new WeakMap();
  const shelf = shared.dissentShelves.get(db) ?? { results: new Map(), heartbeats: 0, isBuilding: false };
  shared.dissentShelves.set(db, shelf);
  return shelf;
}

function whileBuilding<Result>(shelf: Shelf, build: () => Result): Result {
  shelf.isBuilding = true;
  try {
    return build();
  } finally {
    shelf.isBuilding = false;
  }
}

/** SQLite's own counts: of other connections' commits, of changes to the schema, and of this connection's changed rows. */
function databaseVersion(db: Db): string {
  const counts = ["data_version", "schema_version"].map((name) => db.$client.pragma(name, { simple: true }));
  return [...counts, ownChanges(db) - shelfOf(db).heartbeats].join(" ");
}

function ownChanges(db: Db): number {
  return query<number>(db, "SELECT total_changes()").pluck().get() as number;
}

/** Not of its JSON, in which values that differ can read alike. */
function digestOf(value: unknown): string {
  return hash("sha256", serialize(value));
}

/** Gives how many values it holds. A part that was frozen before is walked all the same, since its own parts may not be. */
function freeze(value: unknown, seen = new Set<object>()): number {
  if (typeof value === "function") throw new Error("A result that is reused may hold no function.");
  if (typeof value !== "object" || value === null || seen.has(value)) return 1;
  if (value instanceof Map || value instanceof Set || value instanceof Date) {
    throw new Error(`A result that is reused may hold no ${value.constructor.name}, since that cannot be frozen.`);
  }
  seen.add(Object.freeze(value));
  let weight = 1;
  for (const part of Object.values(value)) weight += freeze(part, seen);
  return weight;
}

function trim(results: Map<string, Kept>): void {
  let weight = 0;
  for (const [index, [key, kept]] of [...results].reverse().entries()) {
    weight += kept.weight;
    if (weight > MOST_WEIGHT || index >= MOST_RESULTS) results.delete(key);
  }
}
