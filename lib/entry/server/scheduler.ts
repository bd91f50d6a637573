import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/lib/base/errors";
import type { Job } from "@/lib/store/job";
import type { Store } from "@/lib/store/store";

/** Runs each job now and then on its timer. Gives a function that stops them, once the runs under way have ended. */
export function startScheduler(store: Store, jobs: readonly Job[]): () => Promise<void> {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const loops = jobs.map((job) => repeat(job, store, stop.signal));
  return async () => {
    stop.abort();
    await Promise.all(loops);
  };
}

async function repeat(job: Job, store: Store, stopping: AbortSignal): Promise<void> {
  const pause = (milliseconds: number) => sleep(milliseconds, true, { signal: stopping }).catch(() => false);
  for (let wait = 0; await pause(wait); wait = job.everyMs) {
    try {
      store.syncConfig(Date.now());
      await job.run(store, Date.now(), stopping);
    } catch (error) {
      if (!stopping.aborted) console.error(`The ${job.name} job failed: ${messageOf(error)}`);
    }
  }
}
