import { setTimeout as sleep } from "node:timers/promises";
import { checkpoint, type Db, inTransaction, sleepBlocking } from "@/db/connection";
import { isLocked, whenWritable } from "@/db/write-lock";
import { holdLease, isServed, type Lease } from "@/lib/store/work/lease";

/** How long a turn should hold the lock beside other writers, commit included. */
const TURN_MS = 20;
const FIRST_SLICE = 200;
const SMALLEST_SLICE = 25;
const LARGEST_SLICE = 10_000;

/** The server tries for the lock every few milliseconds. */
const SHORT_GAP_MS = 6;
/** Shorter than that gap, or the other long write would always be back first. */
const GIVE_WAY_MS = 4;
/** A server that is busy with posts may never leave the lock free for so long. */
const LONGEST_GIVE_WAY_MS = 100;
/** A command that has waited long tries for the lock every 100 ms, so it cannot miss a gap of this length. */
const LONG_GAP_MS = 105;
const LONG_GAP_EVERY_MS = 700;
const SHARED_FOR_MS = 30_000;

/** Transactions lengthen as an import goes on, so that an interruption loses little of it. */
const HELD_SHARE = 1 / 4;
const LONGEST_HOLD_MS = 4000;

/**
 * Work that is done in turns. Between them it holds no lock, and yields the milliseconds for which to pause. Run it with
 * `runBlocking` or `runYielding`.
 */
export type LongWrite<Result = void> = Generator<number, Result, void>;

/** For a command, which has nothing else to do meanwhile. */
export function runBlocking<Result>(work: LongWrite<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    sleepBlocking(step.value);
  }
}

/** For the server, which goes on answering between the turns. */
export async function runYielding<Result>(db: Db, work: LongWrite<Result>, stopping?: AbortSignal): Promise<Result> {
  for (;;) {
    // The error is thrown inside the work, so that it can let go of its lease.
    const step = await whenWritable(db, () => (stopping?.aborted ? work.throw(stopping.reason) : work.next()));
    if (step.done) return step.value;
    await sleep(step.value);
  }
}

/**
 * Owns the transactions of a long write, and keeps it from shutting out other writers, such as the gate. SQLite has no
 * queue for its write lock: those who wait try again now and then.
 *
 * - Beside a server, or once another connection has written, each slice is sized by how long the last one took, and a
 *   gap follows it.
 * - Otherwise it leaves a gap now and then.
 * - With no server on the store and no other writer so far, an import's transaction may span many batches. Each commit
 *   writes every index page that it touched, which is most of the cost of a huge or unordered log.
 */
export class WriteTurns {
  private isServed: boolean;
  private hasOtherWriters = false;
  private version: unknown;
  private sharedUntil = 0;
  private readonly firstTurn = performance.now();
  private lastLongGap = this.firstTurn;
  private lastEnded = Number.NEGATIVE_INFINITY;
  /** What a turn costs however little it writes, where that is much, as on a slow disk. */
  private overhead = 0;
  private size = FIRST_SLICE;
  private open?: { started: number; until: number; items: number; timer?: NodeJS.Timeout };
  private failedCommit?: unknown;

  /** Each turn renews the `lease`, if there is one. */
  constructor(
    private readonly db: Db,
    private readonly lease?: Lease,
  ) {
    this.version = this.dataVersion();
    this.isServed = isServed(db);
  }

  /** The most items that one write should hold just now. */
  sliceSize(): number {
    return this.isShared() ? this.size : Number.POSITIVE_INFINITY;
  }

  /** Runs `write` in a transaction. `mayHold` lets it stay open afterwards, so nothing else may use the connection. */
  async take(write: () => void, { items, mayHold = false }: { items: number; mayHold?: boolean }): Promise<void> {
    if (this.failedCommit) throw this.failedCommit;
    if (!this.open) for (const pause of this.gap()) await sleep(pause);
    const open = this.open ?? this.begin();
    this.attempt(write);
    open.items += items;
    const remaining = open.until - performance.now();
    if (!mayHold || remaining <= 0) this.end("COMMIT");
    // In case the next batch is long in coming.
    else open.timer ??= setTimeout(() => this.release(), remaining);
  }

  /** Commits what is held. If that fails, the next turn throws the cause. */
  release(): void {
    try {
      this.end("COMMIT");
    } catch (error) {
      this.failedCommit = error;
    }
  }

  /** One transaction, after the gap that is due. Where the caller holds one already, it is a part of that. */
  *once<Result>(write: () => Result, items = 0): LongWrite<Result> {
    if (this.db.$client.inTransaction) return inTransaction(this.db, write);
    yield* this.gap();
    this.begin().items = items;
    const result = this.attempt(write);
    this.end("COMMIT");
    return result;
  }

  /** Calls `write` with the most items that it should handle, a turn at a time, while it says that more are left. */
  *repeat(write: (size: number) => boolean): LongWrite {
    this.size = FIRST_SLICE;
    for (let isMore = true; isMore; ) {
      const size = Math.min(this.sliceSize(), LARGEST_SLICE);
      isMore = yield* this.once(() => write(size), size);
    }
  }

  /** Gives `write` all the items, a slice in each turn. */
  *each<Item>(items: readonly Item[], write: (slice: Item[]) => void): LongWrite {
    if (items.length === 0) return;
    let done = 0;
    yield* this.repeat((size) => {
      write(items.slice(done, done + size));
      done += size;
      return done < items.length;
    });
  }

  private begin() {
    this.db.$client.exec("BEGIN IMMEDIATE");
    const started = performance.now();
    const isAlone = !this.isShared() && !this.hasOtherWriters;
    const hold = isAlone ? Math.min(LONGEST_HOLD_MS, (started - this.firstTurn) * HELD_SHARE) : 0;
    this.open = { started, until: started + hold, items: 0 };
    return this.open;
  }

  private attempt<Result>(write: () => Result): Result {
    try {
      if (this.lease) holdLease(this.db, this.lease, Date.now());
      return write();
    } catch (error) {
      this.end("ROLLBACK");
      throw error;
    }
  }

  private end(how: "COMMIT" | "ROLLBACK"): void {
    if (!this.open) return;
    const { started, items, timer } = this.open;
    const sqlite = this.db.$client;
    clearTimeout(timer);
    this.open = undefined;
    try {
      if (how === "COMMIT") sqlite.exec("COMMIT");
    } finally {
      // Some errors, such as a full disk, have rolled it back already.
      if (sqlite.inTransaction) sqlite.exec("ROLLBACK");
    }
    this.lastEnded = performance.now();
    if (items > 0) this.resize(items, this.lastEnded - started);
  }

  /** It shrinks at once and grows slowly, since the next items may cost more than these did. */
  private resize(items: number, held: number): void {
    this.overhead = this.size === SMALLEST_SLICE ? held : Math.min(held, this.overhead * 0.99);
    // Below twice the overhead, smaller slices would make the work crawl and the turns hardly shorter.
    const wanted = Math.max(TURN_MS, 2 * this.overhead);
    // The short end of a batch is mostly overhead, and says little of a full slice.
    if (items < this.size && held < wanted) return;
    const fitting = Math.min((items * wanted) / held, this.size * 1.25, LARGEST_SLICE);
    this.size = Math.max(SMALLEST_SLICE, Math.round(fitting));
  }

  private *gap(): LongWrite {
    const ended = this.lastEnded;
    let length = this.isShared() ? SHORT_GAP_MS : 0;
    if (ended - this.lastLongGap > LONG_GAP_EVERY_MS) {
      // This work is due anyway, needs no write lock, and would otherwise fall to whoever commits next.
      checkpoint(this.db);
      length = LONG_GAP_MS;
    }
    while (performance.now() < ended + length) yield ended + length - performance.now();
    if (performance.now() - ended >= LONG_GAP_MS) this.lastLongGap = performance.now();
    if (this.isServed) yield* this.giveWay();
  }

  /** Two long writes would fill each other's gaps. So one that finds the lock taken lets it stand free for a moment first. */
  private *giveWay(): LongWrite {
    const until = performance.now() + LONGEST_GIVE_WAY_MS;
    for (let freeSince = Number.NEGATIVE_INFINITY; performance.now() < until; yield 1) {
      if (isLocked(this.db)) freeSince = performance.now();
      else if (performance.now() - freeSince >= GIVE_WAY_MS) return;
    }
  }

  private isShared(): boolean {
    const version = this.dataVersion();
    if (version !== this.version) {
      this.hasOtherWriters = true;
      this.sharedUntil = performance.now() + SHARED_FOR_MS;
      this.isServed ||= isServed(this.db);
    }
    this.version = version;
    return this.isServed || performance.now() < this.sharedUntil;
  }

  /** Changes when another connection commits. */
  private dataVersion(): unknown {
    return this.db.$client.pragma("data_version", { simple: true });
  }
}
