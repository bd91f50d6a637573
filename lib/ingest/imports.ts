import { hostname } from "node:os";
import { sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { imports } from "@/db/schema/ingest";

/** A running import writes far more often than this. */
const HEARTBEAT_LAPSE_MS = 120_000;

/** Whether a file is half loaded, so that its figures should not be judged yet. A killed import does not count. */
export function ingestInProgress(db: Db, now: number): boolean {
  const running = db.select().from(imports).where(sql`${imports.status} = 'running'`).all();
  return running.some((row) => isAlive(row, now));
}

function isAlive({ host, pid, heartbeat }: typeof imports.$inferSelect, now: number): boolean {
  if (now - heartbeat > HEARTBEAT_LAPSE_MS) return false;
  try {
    // Signal 0 sends nothing: it asks whether the process exists.
    return host !== hostname() || process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
