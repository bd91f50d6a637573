import { existsSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { packageRoot } from "@/lib/base/package-root";
import { scanEvent } from "@/lib/model/events/gate";
import { runCommand } from "@/lib/outbound/command";
import type { Job } from "@/lib/store/job";
import { readEvents } from "@/lib/store/queries/events";
import { note } from "@/lib/store/work/notes";
import { recordFailedScan } from "./record";

const lastRun = note("scan", z.object({ at: z.number(), settings: z.string() }));
const TIMEOUT_MS = 3_600_000;

/** Runs `dissent scan` as a process of its own, so that a parser can neither stall nor crash the server. */
export const scanJob: Job = {
  name: "scan",
  everyMs: 60_000,
  async run(store, now, stopping) {
    const { scan } = store.config();
    const settings = JSON.stringify(scan);
    const last = lastRun.get(store.db);
    if (scan.paths.length === 0 || (last?.settings === settings && Math.abs(now - last.at) < scan.every)) return;

    const started = Date.now();
    const config = existsSync(store.configFile) ? ["--config", store.configFile] : [];
    const cli = path.join(packageRoot(), "dist", "cli.js");
    const { detail, stderr } = await runCommand([process.execPath, cli, "scan", "--data", store.dir, ...config], {
      // It is Dissent itself, and reads the same config.
      env: process.env,
      timeoutMs: TIMEOUT_MS,
      maxOutputBytes: 2 ** 26,
      signal: stopping,
    });
    if (stopping.aborted) return;
    if (readEvents(store.db, scanEvent, { start: started, limit: 1 }).length === 0) {
      recordFailedScan(store, `The scan did not finish: ${stderr.trim().slice(-500) || detail}`, Date.now());
    }
    lastRun.set(store.db, { at: now, settings });
  },
};
