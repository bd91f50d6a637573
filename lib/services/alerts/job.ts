import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/lib/base/errors";
import { deliverTo } from "@/lib/notify/deliver";
import type { Job } from "@/lib/store/job";
import { ledgerSize } from "@/lib/store/queries/events";
import { ping, runPass } from "./pass";
import { lastPassNote, pingNote } from "./pass-notes";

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
  return [passJob(), deliveryJob, pingJob];
}

function passJob(): Job {
  let last = { at: 0, size: -1, took: 0 };
  let seen = { size: -1, at: 0 };
  return {
    name: "alerts",
    everyMs: 1000,
    async run(store, now) {
      const size = ledgerSize(store.db);
      if (size !== seen.size) seen = { size, at: now };
      const waited = Math.abs(now - last.at);
      const hasNews = size !== last.size && now - seen.at >= QUIET_MS && waited >= last.took * REST_PER_WORK;
      if (!hasNews && waited < PASS_EVERY_MS) return;

      const before = last;
      // Set first, so that a pass that throws is not tried again every second.
      last = { at: now, size, took: 0 };
      const started = performance.now();
      last = (await runPass(store, now)) ? { ...last, took: performance.now() - started } : before;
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
            .catch((error) => console.error(`Sending to ${channel.name} failed: ${messageOf(error)}`))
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

const pingJob: Job = {
  name: "ping",
  everyMs: 1000,
  async run(store, now, stopping) {
    const pinged = pingNote.get(store.db)?.at ?? 0;
    const isOwed = (lastPassNote.get(store.db) ?? 0) > pinged;
    if (isOwed && now - pinged >= PING_GAP_MS) await ping(store, now, stopping);
  },
};
