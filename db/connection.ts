import path from "node:path";
import Database from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { messageOf, UserError } from "@/lib/base/errors";
import { packageRoot } from "@/lib/base/package-root";
import { includesInAnyCase } from "./any-case";

export type Db = BetterSQLite3Database & { $client: Database.Database };

/** Opens a database file, creating it or bringing it up to date. */
export function openDatabase(file: string): Db {
  const sqlite = connect(file);
  try {
    // The ledger is a seventh smaller than with the default 4 KiB pages. This affects only a new file.
    sqlite.pragma("page_size = 8192");
    sqlite.pragma("journal_mode = WAL");
    // An event that was acknowledged must survive a power cut.
    sqlite.pragma("synchronous = FULL");
    // On macOS a plain fsync leaves the data in the drive's cache.
    sqlite.pragma("fullfsync = ON");
    // Room for most of the index by proposal at ten million events, which every batch touches all over.
    sqlite.pragma("cache_size = -131072");
    sqlite.pragma("wal_autocheckpoint = 20000");
    sqlite.function("includes_in_any_case", { deterministic: true }, includesInAnyCase);
    migrate(sqlite);
  } catch (error) {
    sqlite.close();
    throw error;
  }
  return drizzle(sqlite);
}

/** For a connection that writes little at a time, and must answer quickly. */
export function tuneForQuickWrites({ $client: sqlite }: Db): void {
  // Another connection must copy the write-ahead log into the database.
  sqlite.pragma("wal_autocheckpoint = 0");
  // A savepoint's copies of the pages that it touches would otherwise go to a file.
  sqlite.pragma("temp_store = MEMORY");
}

/** Copies what it can of the write-ahead log into the database. It holds nobody up, and waits for nobody. */
export function checkpoint({ $client: sqlite }: Db): void {
  sqlite.pragma("wal_checkpoint(PASSIVE)");
}

function connect(file: string, options: Database.Options = {}): Database.Database {
  try {
    const sqlite = new Database(file, { timeout: 30_000, ...options });
    // Erasure counts on every connection zeroing what it frees, and on every copy being made in the same way.
    sqlite.pragma("secure_delete = ON");
    return sqlite;
  } catch (error) {
    const message = messageOf(error);
    if (!/NODE_MODULE_VERSION|did not self-register|Could not locate the bindings file/.test(message)) throw error;
    const installedIn = /(\/[^'\n]*)\/node_modules\/better-sqlite3\//.exec(message)?.[1] ?? packageRoot();
    const command = `npm rebuild better-sqlite3 --prefix '${installedIn}'`;
    throw new UserError(`SQLite is not built for this version of Node (${process.version}). Run: ${command}`, 500);
  }
}

const transactions = new WeakMap<Database.Database, Database.Transaction<(work: () => unknown) => unknown>>();

/** One for each connection, since making one costs more than a small write. */
function transactionOf({ $client: sqlite }: Db) {
  const transaction = transactions.get(sqlite) ?? sqlite.transaction((work: () => unknown) => work());
  transactions.set(sqlite, transaction);
  return transaction;
}

const pauseCell = new Int32Array(new SharedArrayBuffer(4));

/** Stops the whole thread, for a wait that cannot be awaited. */
export function sleepBlocking(milliseconds: number): void {
  Atomics.wait(pauseCell, 0, 0, milliseconds);
}

/** Runs `work` holding the write lock from the start, so what it read still holds when it writes. May be nested. */
export function inTransaction<Result>(db: Db, work: () => Result): Result {
  const transaction = transactionOf(db);
  if (db.$client.inTransaction) return transaction(work) as Result;
  let hasBegun = false;
  const begun = () => {
    hasBegun = true;
    return work();
  };
  const deadline = performance.now() + waitOf(db);
  // SQLite's own tries for the lock soon come 100 ms apart, and would miss the short gaps that a long job leaves.
  for (; ; sleepBlocking(1)) {
    try {
      return withWait(db, 0, () => transaction.immediate(begun)) as Result;
    } catch (error) {
      if (hasBegun || !isBusy(error) || performance.now() >= deadline) throw error;
    }
  }
}

/** Runs `work` with another limit on how long a write waits for the lock. */
export function withWait<Result>(db: Db, milliseconds: number, work: () => Result): Result {
  const usual = waitOf(db);
  if (usual === milliseconds) return work();
  db.$client.exec(`PRAGMA busy_timeout = ${milliseconds}`);
  try {
    return work();
  } finally {
    db.$client.exec(`PRAGMA busy_timeout = ${usual}`);
  }
}

function waitOf(db: Db): number {
  return db.$client.pragma("busy_timeout", { simple: true }) as number;
}

export function isBusy(error: unknown): boolean {
  return String((error as { code?: string }).code).startsWith("SQLITE_BUSY");
}

/** Runs `work` on one unchanging view of the database, without blocking writers. */
export function inSnapshot<Result>(db: Db, work: () => Result): Result {
  return transactionOf(db).deferred(work) as Result;
}

const MOST_CACHED = 1000;
const statements = new WeakMap<Database.Database, Map<string, Database.Statement>>();

/** A cached statement. */
export function prepared<Row = unknown>(db: Db, source: string): Database.Statement<unknown[], Row> {
  let cache = statements.get(db.$client);
  if (!cache) {
    cache = new Map();
    statements.set(db.$client, cache);
  }
  let statement = cache.get(source);
  if (!statement) {
    // Evidence filters can be combined in thousands of ways.
    if (cache.size >= MOST_CACHED) cache.clear();
    statement = db.$client.prepare(source);
    cache.set(source, statement);
  }
  return statement as Database.Statement<unknown[], Row>;
}

/** A cached statement that only reads. It is all that the figures may use, so they cannot write. */
export function query<Row = unknown>(db: Db, source: string): Database.Statement<unknown[], Row> {
  const statement = prepared<Row>(db, source);
  if (!statement.readonly) throw new Error(`This statement is not a query: ${source}`);
  return statement;
}

/** Like `inSnapshot`, for work that awaits. Nothing else may use the connection meanwhile. */
export async function inLongSnapshot<Result>(db: Db, work: () => Promise<Result>): Promise<Result> {
  db.$client.exec("BEGIN");
  return work().finally(() => db.$client.exec("ROLLBACK"));
}

/** Drizzle's own migrator reads the version before it locks, so two processes starting together would both migrate. */
function migrate(sqlite: Database.Database): void {
  const migrations = readMigrationFiles({ migrationsFolder: path.join(packageRoot(), "db", "migrations") });
  const applied = () => Number(sqlite.pragma("user_version", { simple: true }));
  if (applied() === migrations.length) return;
  sqlite
    .transaction(() => {
      if (applied() > migrations.length) {
        throw new UserError(`${sqlite.name} was written by a newer version of Dissent. Upgrade to open it.`);
      }
      for (const migration of migrations.slice(applied())) sqlite.exec(migration.sql.join("\n"));
      // An older store may hold stray copies of text until it has been rewritten. See lib/store/ledger/erase-text.ts.
      if (applied() === 0) sqlite.exec("INSERT INTO notes VALUES ('no-stray-copies', 'true')");
      sqlite.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}

/** Opens a database file as it is, to be copied. */
export function openToRead(file: string): Db {
  return drizzle(connect(file, { readonly: true, fileMustExist: true }));
}
