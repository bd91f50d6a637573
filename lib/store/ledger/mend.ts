import { type Db, inSnapshot, inTransaction, prepared, query } from "@/db/connection";
import { leafPages, ledgerSize } from "@/lib/store/queries/events";
import { refuseWhileRetracting } from "@/lib/store/queries/retracting";
import { projectRows } from "./replay";

/** Events that are stored beside damaged rows can be projected wrongly too, and the next round finds those. */
const MOST_ROUNDS = 4;

interface Table {
  name: string;
  columns: string[];
  /** Empty for a table with no primary key, which is small and is replaced whole. */
  key: string[];
}

/**
 * Replays the ledger into an empty `scratch`, and makes the store's tables the same as the ones that it gives. It takes the
 * write lock only where they differ, and then mends all that it found in one transaction. Gives the number of events over
 * which the tables were seen to be right, or nothing where they went on differing.
 */
export function mendFromLedger(db: Db, scratch: Db, names: string[]): number | undefined {
  const tables = names.map((name) => tableOf(scratch, name));
  // A name with no schema still means the scratch's own table. From here an immediate transaction locks the store too.
  prepared(scratch, "ATTACH ? AS live").run(db.$client.name);
  scratch.$client.pragma("live.synchronous = FULL");
  scratch.$client.pragma("live.secure_delete = ON");
  const catchUp = (size = ledgerSize(db)) => {
    for (const rows of leafPages(db, size, ledgerSize(scratch))) inSnapshot(scratch, () => projectRows(scratch, rows));
  };
  // The second pass is for what arrived during the first.
  const closeIn = () => {
    catchUp();
    catchUp();
  };

  for (let round = 0; round < MOST_ROUNDS; round++) {
    closeIn();
    const { size, damaged } = inSnapshot(scratch, () => {
      const size = query<number | null>(scratch, "SELECT max(seq) FROM live.ledger").pluck().get() ?? 0;
      catchUp(size);
      return { size, damaged: tables.filter((table) => findDifferences(scratch, table)) };
    });
    if (damaged.length === 0) return size;
    const ends = new Map(tables.map((table) => [table, lastNumber(scratch, table)]));
    closeIn();
    inTransaction(scratch, () => {
      refuseWhileRetracting(db);
      catchUp();
      for (const table of tables) mend(scratch, table, ends.get(table));
    });
  }
  return undefined;
}

function tableOf(db: Db, name: string): Table {
  const info = query<{ name: string; pk: number }>(db, "SELECT name, pk FROM pragma_table_info(?) ORDER BY pk").all(
    name,
  );
  const quoted = (some: typeof info) => some.map((column) => `"${column.name}"`);
  return { name, columns: quoted(info), key: quoted(info.filter(({ pk }) => pk > 0)) };
}

/** Keeps the keys of the rows that differ, are missing or should not be there. Gives whether there are any. */
function findDifferences({ $client: sqlite }: Db, { name, columns, key }: Table): boolean {
  const keys = (key.length > 0 ? key : columns).join();
  const same = columns.map((column) => `a.${column} IS b.${column}`).join(" AND ");
  const sameKey = key.map((column) => `a.${column} = b.${column} AND`).join(" ");
  const onlyIn = (one: string, other: string) =>
    `SELECT ${keys} FROM ${one}.${name} a WHERE NOT EXISTS (SELECT 1 FROM ${other}.${name} b WHERE ${sameKey} ${same})`;
  sqlite.exec(`DROP TABLE IF EXISTS temp.wrong_${name};
    CREATE TEMP TABLE wrong_${name} AS ${onlyIn("main", "live")} UNION ${onlyIn("live", "main")}`);
  const differs = `SELECT EXISTS (SELECT 1 FROM wrong_${name})
    OR (SELECT count(*) FROM main.${name}) <> (SELECT count(*) FROM live.${name})`;
  return sqlite.prepare(differs).pluck().get() === 1;
}

/** For a table whose rows are numbered as they come, the last number. */
function lastNumber({ $client: sqlite }: Db, { name, key }: Table): number | undefined {
  if (key.length !== 1 || !['"seq"', '"id"'].includes(key.join())) return undefined;
  return Number(sqlite.prepare(`SELECT max(${key}) FROM main.${name}`).pluck().get());
}

/** Rows after `last` came since the comparison. They are replaced too, since they may name a damaged row's id. */
function mend({ $client: sqlite }: Db, { name, key }: Table, last: number | undefined): void {
  const wrong = key.length > 0 ? `(${key}) IN (SELECT * FROM wrong_${name})` : "true";
  const conditions = last === undefined ? [wrong] : [wrong, `${key} > ${last}`];
  for (const which of conditions) sqlite.exec(`DELETE FROM live.${name} WHERE ${which}`);
  for (const which of conditions)
    sqlite.exec(`INSERT OR REPLACE INTO live.${name} SELECT * FROM main.${name} WHERE ${which}`);
}
