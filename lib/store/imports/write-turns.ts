import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "@/db/connection";
import { isLeased, SERVER_LEASE } from "@/lib/store/work/lease";

/** A writer that has waited long tries for the lock every 100 ms, so it cannot miss a gap of this length. */
const LONG_GAP_MS = 105;
const LONG_GAP_EVERY_MS = 700;
/** Before that, its pauses are under a third of the time that it has waited. */
const GAP_SHARE = 1 / 3;
const SHARED_FOR_MS = 30_000;
const SHARED_SLICE = 2500;
/** Transactions lengthen as an import goes on, so that an interruption loses little of it. */
const HELD_SHARE = 1 / 4;
const LONGEST_HOLD_MS = 4000;

/**
 * Owns an import's transactions, and keeps it from shutting out other writers, such as the gate. SQLite has no queue for
 * its write lock: those who wait try again now and then.
 *
 * - Once another connection has written, the import writes less at a time and leaves a gap after each write.
 * - Otherwise it leaves a gap now and then.
 * - With no server on the store and no other writer so far, a transaction may span many batches. Each commit writes
 *   every index page that it touched, which is most of the cost of a huge or unordered log.
 */
export class WriteTurns {
  private hasOtherWriters: boolean;
  private version: unknown;
  private sharedUntil = 0;
  private readonly firstTurn = performance.now();
  private lastLongGap = this.firstTurn;
  private last = { held: 0, ended: 0 };
  private open?: { started: number; until: number; timer?: NodeJS.Timeout };
  private failedCommit?: unknown;

  constructor(private readonly db: Db) {
    this.version = this.dataVersion();
    this.hasOtherWriters = isLeased(db, SERVER_LEASE.name, Date.now());
  }

  /** The most events that one write should hold just now. */
  sliceSize(): number {
    return this.isShared() ? SHARED_SLICE : Number.POSITIVE_INFINITY;
  }

  /** Runs `write` in a transaction. `mayHold` lets it stay open afterwards, so nothing else may use the connection. */
  async take(write: () => void, mayHold: boolean): Promise<void> {
    if (this.failedCommit) throw this.failedCommit;
    if (!this.open) await this.leaveGap();
    const open = this.open ?? this.begin();
    try {
      write();
    } catch (error) {
      this.end("ROLLBACK");
      throw error;
    }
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

  private begin() {
    this.db.$client.exec("BEGIN IMMEDIATE");
    const started = performance.now();
    const isAlone = !this.isShared() && !this.hasOtherWriters;
    const hold = isAlone ? Math.min(LONGEST_HOLD_MS, (started - this.firstTurn) * HELD_SHARE) : 0;
    this.open = { started, until: started + hold };
    return this.open;
  }

  private end(how: "COMMIT" | "ROLLBACK"): void {
    if (!this.open) return;
    const { started, timer } = this.open;
    const sqlite = this.db.$client;
    clearTimeout(timer);
    this.open = undefined;
    try {
      if (how === "COMMIT") sqlite.exec("COMMIT");
    } finally {
      // Some errors, such as a full disk, have rolled it back already.
      if (sqlite.inTransaction) sqlite.exec("ROLLBACK");
    }
    this.last = { held: performance.now() - started, ended: performance.now() };
  }

  private async leaveGap(): Promise<void> {
    const { held, ended } = this.last;
    if (ended - this.lastLongGap > LONG_GAP_EVERY_MS) {
      // This work is due anyway, and needs no write lock.
      this.db.$client.pragma("wal_checkpoint(PASSIVE)");
      await pauseUntil(ended + LONG_GAP_MS);
    } else if (this.isShared()) await pauseUntil(ended + Math.min(LONG_GAP_MS, held * GAP_SHARE));
    if (performance.now() - ended >= LONG_GAP_MS) this.lastLongGap = performance.now();
  }

  private isShared(): boolean {
    const version = this.dataVersion();
    if (version !== this.version) {
      this.hasOtherWriters = true;
      this.sharedUntil = performance.now() + SHARED_FOR_MS;
    }
    this.version = version;
    return performance.now() < this.sharedUntil;
  }

  /** Changes when another connection commits. */
  private dataVersion(): unknown {
    return this.db.$client.pragma("data_version", { simple: true });
  }
}

async function pauseUntil(time: number): Promise<void> {
  while (performance.now() < time) await sleep(time - performance.now());
}
