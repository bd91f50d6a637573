import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "@/db/connection";
import { type Batch, emptyBatch } from "./batches";

/** A writer that has waited long tries for the lock every 100 ms, so it cannot miss a gap of this length. */
const LONG_GAP_MS = 105;
const LONG_GAP_EVERY_MS = 700;
/** Before that, its pauses are under a third of the time that it has waited. */
const GAP_SHARE = 1 / 3;
const SHARED_FOR_MS = 30_000;
const SHARED_SLICE = 2500;

/**
 * Keeps a long import from shutting out other writers, such as the gate. SQLite has no queue for its write lock: those
 * who wait try again now and then. Alone, an import leaves a gap now and then. Once another connection has written, it
 * writes less at a time and leaves a gap after each write.
 */
export class WriteTurns {
  private version: unknown;
  private sharedUntil = 0;
  private lastLongGap = performance.now();
  private last = { held: 0, ended: 0 };

  constructor(private readonly db: Db) {
    this.version = this.dataVersion();
  }

  slices(batch: Batch): Batch[] {
    const count = this.isShared() ? Math.ceil(batch.events.length / SHARED_SLICE) : 1;
    const slice = (index: number) => batch.events.slice(index * SHARED_SLICE, (index + 1) * SHARED_SLICE);
    if (count <= 1) return [batch];
    const first = Array.from({ length: count - 1 }, (_, index) => ({ ...emptyBatch(), events: slice(index) }));
    return [...first, { ...batch, events: slice(count - 1) }];
  }

  async take(write: () => void): Promise<void> {
    const { held, ended } = this.last;
    if (ended - this.lastLongGap > LONG_GAP_EVERY_MS) {
      // This work is due anyway, and needs no write lock.
      this.db.$client.pragma("wal_checkpoint(PASSIVE)");
      await pauseUntil(ended + LONG_GAP_MS);
    } else if (this.isShared()) await pauseUntil(ended + Math.min(LONG_GAP_MS, held * GAP_SHARE));
    const started = performance.now();
    if (started - ended >= LONG_GAP_MS) this.lastLongGap = started;
    write();
    this.last = { held: performance.now() - started, ended: performance.now() };
  }

  private isShared(): boolean {
    const version = this.dataVersion();
    if (version !== this.version) this.sharedUntil = performance.now() + SHARED_FOR_MS;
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
