import { type Db, inTransaction } from "@/db/connection";
import { note } from "@/lib/store/notes";
import { newId } from "@/lib/store/sealed";

const LEASE_MS = 30_000;
const RENEW_MS = 5000;

/**
 * Runs `work` unless another process is at it. The lease of one that was killed runs out. `work` asks `isHeld` before
 * each step, since a process that was suspended may have lost its lease.
 */
export async function withLease(
  db: Db,
  name: string,
  clock: () => number,
  work: (isHeld: () => boolean) => Promise<void>,
): Promise<void> {
  const lease = note<{ holder: string; renewed: number } | null>(`lease:${name}`);
  const holder = newId("lease");
  const take = (renewed: number | null = clock()) =>
    inTransaction(db, () => {
      const held = lease.get(db);
      if (held && held.holder !== holder && Math.abs(clock() - held.renewed) < LEASE_MS) return false;
      lease.set(db, renewed === null ? null : { holder, renewed });
      return true;
    });
  if (!take()) return;
  const renewing = setInterval(() => {
    try {
      take();
    } catch {
      // The store is busy. `isHeld` finds out whether that cost the lease.
    }
  }, RENEW_MS);
  try {
    await work(() => take());
  } finally {
    clearInterval(renewing);
    take(null);
  }
}
