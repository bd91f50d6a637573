import { type Db, query } from "@/db/connection";
import type { LongWrite, WriteTurns } from "@/lib/store/imports/write-turns";
import { forgetSearchIndex } from "@/lib/store/work/search-index";

/** The work tables that hold free text for a time. Their rows move between pages, and leave copies where they were. */
const TABLES_WITH_TEXT = ["sealed", "notes", "outbox", "refused_rows"];

const INDEX_DATA = "reason_search_data";
const RETIRED = "retired_search_data";

/**
 * Frees every page of the search index and of the work tables that hold text, and so has SQLite zero them. The tables keep
 * their rows, and the index is filled again in the background.
 */
export function* freshenWorkTables(db: Db, turns: WriteTurns): LongWrite {
  let hasRetired = false;
  // What an earlier erasure left of its own retired index goes first.
  yield* turns.repeat((size) => {
    if (sqlOf(db, RETIRED)) drainRetiredIndex(db, size);
    else if (hasRetired) return false;
    else {
      retireIndex(db);
      hasRetired = true;
    }
    return true;
  });
  for (const table of TABLES_WITH_TEXT) {
    yield* turns.once(() =>
      db.$client.exec(`CREATE TEMP TABLE kept AS SELECT * FROM ${table} NOT INDEXED; DELETE FROM ${table};
        INSERT INTO ${table} SELECT * FROM temp.kept; DROP TABLE temp.kept`),
    );
  }
}

export function dropRetiredIndex(db: Db): void {
  db.$client.exec(`DROP TABLE IF EXISTS ${RETIRED}`);
}

/** FTS5 can empty an index only in one transaction. So its data becomes a plain table, which can go a slice at a time. */
function retireIndex(db: Db): void {
  const sqlite = db.$client;
  const create = sqlOf(db, INDEX_DATA);
  // Otherwise only FTS5 may touch its own tables.
  sqlite.unsafeMode(true);
  try {
    // Rows 1 and 10 are the index's totals and its list of segments, which FTS5 reads before it empties them.
    sqlite.exec(`ALTER TABLE ${INDEX_DATA} RENAME TO ${RETIRED}; ${create};
      INSERT INTO ${INDEX_DATA} SELECT * FROM ${RETIRED} WHERE id IN (1, 10)`);
  } finally {
    sqlite.unsafeMode(false);
  }
  forgetSearchIndex(db);
}

function drainRetiredIndex(db: Db, size: number): void {
  const drain = db.$client.prepare(`DELETE FROM ${RETIRED} WHERE id IN (SELECT id FROM ${RETIRED} LIMIT ?)`);
  if (drain.run(size).changes < size) dropRetiredIndex(db);
}

function sqlOf(db: Db, table: string): string | undefined {
  return query<string>(db, "SELECT sql FROM sqlite_schema WHERE name = ?").pluck().get(table);
}
