import Database from "better-sqlite3";

const KEPT_IN_MEMORY = 100_000;

/** Counts how often each identity has been seen in one input. Memory is bounded: the overflow goes to a temporary file. */
export class Occurrences {
  private readonly counts = new Map<string, number>();
  private overflow?: Database.Statement<[string], number>;

  constructor(private readonly keptInMemory = KEPT_IN_MEMORY) {}

  readonly next = (identity: string): number => {
    const known = this.counts.get(identity);
    if (known === undefined && this.counts.size >= this.keptInMemory) {
      this.overflow ??= openOverflow();
      return this.overflow.get(identity) as number;
    }
    this.counts.set(identity, (known ?? 0) + 1);
    return (known ?? 0) + 1;
  };

  close(): void {
    this.overflow?.database.close();
  }
}

function openOverflow(): Database.Statement<[string], number> {
  // With no name, SQLite makes a private file and removes it, even after a crash.
  const scratch = new Database("");
  scratch.exec("CREATE TABLE seen (identity TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID; BEGIN");
  const count = "INSERT INTO seen VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count";
  return scratch.prepare<[string], number>(count).pluck();
}
