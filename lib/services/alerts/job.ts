import { setTimeout as sleep } from "node:timers/promises";
import { isDiskFault, messageOf } from "@/lib/base/errors";
import { deliverTo } from "@/lib/notify/deliver";
import type { Job } from "@/lib/store/job";
import { ledgerSize } from "@/lib/store/queries/events";
import type { Store } from "@/lib/store/store";
import { ping, runPass } from "./pass";
import { tellDirectly } from "./pass-failure";
import { unstoredOf } from "./pass-notes";

const PASS_EVERY_MS = 60_000;
const DELIVER_EVERY_MS = 500;
/** A log that arrives as a run of requests is judged once the run has paused. */
const QUIET_MS = 2000;
/** However busy the store, passes take at most a tenth of the server's time. */
const REST_PER_WORK = 10;
/** Healthchecks may drop pings past five a minute. */
const PING_GAP_MS = 20_000;

/** The server's passes, deliveries and pings. They are apart, so that a slow receiver holds up nothing else. */
export function alertJobs(): Job[] {
  const passes: Passes = {};
  return [passJob(passes), deliveryJob, pingJob(passes)];
}

interface Passes {
  /** When the latest pass finished, if it did and no ping has said so yet. */
  owedSince?: number;
}

function passJob(passes: Passes): Job {
  let last = { at: 0, size: -1, took: 0 };
  let seen = { size: -1, at: 0 };
  return {
    name: "alerts",
    everyMs: 1000,
    async run(store, now) {
      const size = ledgerSize(store.db);
      if (size !== seen.size) seen = { size, at: now };
      const waited = Math.abs(now - last.at);
      const hasNews = size !== last.size && Math.abs(now - seen.at) >= QUIET_MS && waited >= last.took * REST_PER_WORK;
      if (!hasNews && waited < PASS_EVERY_MS) return;

      const before = last;
      // Set first, so that a pass that throws is not tried again every second.
      last = { at: now, size, took: 0 };
      const started = performance.now();
      const evaluation = await runPass(store, now).catch((error) => {
        passes.owedSince = undefined;
        throw error;
      });
      last = evaluation ? { ...last, took: performance.now() - started } : before;
      if (evaluation) passes.owedSince = Date.now();
    },
  };
}

/** One long run, in which each channel goes at its own pace. On shutdown it waits, so that what was sent is noted. */
const deliveryJob: Job = {
  name: "outbox",
  everyMs: DELIVER_EVERY_MS,
  async run(store, _now, signal) {
    const sending = new Map<string, Promise<unknown>>();
    try {
      for (let eager = true; !signal.aborted; eager = false) {
        for (const channel of store.config().alerts.channels.filter(({ name }) => !sending.has(name))) {
          const delivery = deliverTo(store, channel, { eager, signal })
            .catch((error) => afterFailedDelivery(store, channel.name, error, signal))
            .finally(() => sending.delete(channel.name));
          sending.set(channel.name, delivery);
        }
        await sleep(DELIVER_EVERY_MS);
      }
    } finally {
      await Promise.all(sending.values());
    }
  },
};

/** It waits before the channel is tried again, since a message that cannot be marked as sent would go out each time. */
async function afterFailedDelivery(store: Store, channel: string, error: unknown, signal: AbortSignal): Promise<void> {
  const problem = `Sending to ${channel} failed: ${messageOf(error)}`;
  console.error(problem);
  if (!isDiskFault(error)) return;
  await tellDirectly(store, problem, Date.now());
  await sleep(PASS_EVERY_MS, undefined, { signal }).catch(() => {});
}

/** It asks nothing of the store, which on a full disk would go on saying that a ping is owed. */
function pingJob(passes: Passes): Job {
  let pinged = Number.NEGATIVE_INFINITY;
  return {
    name: "ping",
    everyMs: 1000,
    async run(store, now, stopping) {
      // Once the next pass is due, only that pass can say that all is well.
      const isOwed = passes.owedSince !== undefined && Math.abs(now - passes.owedSince) < PASS_EVERY_MS;
      if (!isOwed || unstoredOf(store).problem || Math.abs(now - pinged) < PING_GAP_MS) return;
      passes.owedSince = undefined;
      pinged = now;
      await ping(store, now, stopping);
    },
  };
}
