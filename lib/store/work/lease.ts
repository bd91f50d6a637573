import { hostname } from "node:os";
import type { Db } from "@/db/connection";
import { inTransaction, prepared, query } from "@/db/connection";
import { leases } from "@/db/schema/ledger";
import { withoutWaiting } from "@/db/write-lock";
import { newId } from "@/lib/base/ids";
import { isRunning } from "@/lib/base/processes";

/**
 * Says that this process is at a piece of work: an import, a delivery, a channel's queue, serving. It ends when it is
 * released, when it is not renewed in time, or at once when its process dies on this machine.
 */
export interface Lease {
  name: string;
  lastsMs: number;
  /** Tells apart two callers in one process. */
  holder?: string;
}

/** Takes or renews a lease, whoever holds it. For work that only one process can be at. */
export function holdLease(db: Db, { name, lastsMs, holder = "" }: Lease, now: number): void {
  const set = { holder, host: hostname(), pid: process.pid, renewed: now, lasts: lastsMs };
  db.insert(leases)
    .values({ name, ...set })
    .onConflictDoUpdate({ target: leases.name, set })
    .run();
}

export function releaseLease(db: Db, name: string): void {
  prepared(db, "DELETE FROM leases WHERE name = ?").run(name);
}

/** For work that has failed, perhaps because the store cannot be written. The lease then runs out by itself. */
export function tryToRelease(db: Db, name: string): void {
  try {
    releaseLease(db, name);
  } catch {
    // The work's own error says more.
  }
}

export function isLeased(db: Db, name: string, now: number): boolean {
  return holderOf(db, name, now) !== undefined;
}

const EXCLUSIVE_MS = 30_000;
const RENEW_MS = 5000;

/**
 * Runs `work` unless someone else is at it. `work` asks `isHeld` before each step, since a process that was suspended
 * may have lost its lease.
 */
export async function withLease(
  db: Db,
  name: string,
  clock: () => number,
  work: (isHeld: () => boolean) => Promise<void>,
): Promise<void> {
  const holder = newId("lease");
  const ifOurs = (change: () => void) =>
    inTransaction(db, () => {
      const isOurs = (holderOf(db, name, clock()) ?? holder) === holder;
      if (isOurs) change();
      return isOurs;
    });
  const take = () => ifOurs(() => holdLease(db, { name, holder, lastsMs: EXCLUSIVE_MS }, clock()));
  if (!take()) return;

  const renewing = setInterval(() => {
    try {
      withoutWaiting(db, take);
    } catch {
      // The store is busy. `isHeld` finds out whether that cost the lease.
    }
  }, RENEW_MS);
  try {
    await work(take);
  } finally {
    clearInterval(renewing);
    ifOurs(() => releaseLease(db, name));
  }
}

function holderOf(db: Db, name: string, now: number): string | undefined {
  const lease = query<typeof leases.$inferSelect>(db, "SELECT * FROM leases WHERE name = ?").get(name);
  // In either direction, so that a clock set back cannot make a lease last.
  if (!lease || Math.abs(now - lease.renewed) >= lease.lasts) return undefined;
  return lease.host !== hostname() || isRunning(lease.pid) ? lease.holder : undefined;
}

/** Held by a running server. Long writes keep their transactions short while it is. */
export const SERVER_LEASE: Lease = { name: "server", lastsMs: 60 * 60_000 };

export function isServed(db: Db): boolean {
  return isLeased(db, SERVER_LEASE.name, Date.now());
}
