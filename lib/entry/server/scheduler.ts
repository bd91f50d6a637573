import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { whenWritable } from "@/db/write-lock";
import { messageOf } from "@/lib/base/errors";
import type { Job } from "@/lib/store/job";
import type { Store } from "@/lib/store/store";

/** Runs each job now and then on its timer. Gives a function that stops them, once the runs under way have ended. */
export function startScheduler(store: Store, jobs: readonly Job[], afterRun?: () => void): () => Promise<void> {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const loops = jobs.map((job) => repeat(job, store, stop.signal, afterRun));
  return async () => {
    stop.abort();
    await Promise.all(loops);
  };
}

async function repeat(job: Job, store: Store, stopping: AbortSignal, afterRun?: () => void): Promise<void> {
  const pause = (milliseconds: number) => sleep(milliseconds, true, { signal: stopping }).catch(() => false);
  for (let wait = 0; await pause(wait); wait = job.everyMs) {
    try {
      const run = () => {
        tryToSyncConfig(store);
        return job.run(store, Date.now(), stopping);
      };
      await whenWritable(store.db, run, stopping);
    } catch (error) {
      if (!stopping.aborted) logRarely(`The ${job.name} job failed: ${messageOf(error)}`);
    }
    afterRun?.();
  }
}

/** A store that cannot be written must still answer Freeze and tell the owner, so the config then stays as it was. */
export function tryToSyncConfig(store: Store): boolean {
  try {
    store.syncConfig(Date.now());
    return true;
  } catch (error) {
    logRarely(`The edited config could not be recorded, and is not in force yet: ${messageOf(error)}`);
    return false;
  }
}

const justLogged = new Set<string>();

/** The same line at most once a minute, since a job that fails every second would fill the disk with its log. */
function logRarely(line: string): void {
  if (justLogged.has(line)) return;
  console.error(line);
  justLogged.add(line);
  setTimeout(() => justLogged.delete(line), 60_000).unref();
}
