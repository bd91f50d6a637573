import { setImmediate } from "node:timers/promises";
import { ingestInProgress } from "@/lib/store/imports/imports";
import type { Job } from "@/lib/store/job";
import { indexReasons } from "@/lib/store/work/search-index";

const STEP = 2000;

export const searchIndexJob: Job = {
  name: "search index",
  everyMs: 60_000,
  async run({ db }, _now, stopping) {
    // During an import each step would wait for the write lock, and every request with it.
    while (!stopping.aborted && !ingestInProgress(db, Date.now()) && indexReasons(db, STEP) > 0) await setImmediate();
  },
};
