import { once } from "node:events";
import path from "node:path";
import { DAY_MS } from "@/lib/base/days";
import { packageRoot } from "@/lib/base/package-root";
import type { Verification } from "@/lib/model/proof/verification";
import type { Job } from "@/lib/store/job";
import { lastVerificationNote, latestCheckpointNote } from "./checkpoint";

/** Verifies a store off the server's thread, since it reads the whole ledger. */
export async function verifyInWorker(dir: string, signal?: AbortSignal): Promise<Verification> {
  // Next's bundler rewrites an imported Worker, and breaks it.
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const worker = new Worker(path.join(packageRoot(), "dist", "proof-worker.js"), { workerData: { dir } });
  try {
    const [verification] = await once(worker, "message", { signal });
    return verification;
  } finally {
    await worker.terminate();
  }
}

/** Weekly, once there is a checkpoint to verify against. */
export const verifyJob: Job = {
  name: "verify",
  everyMs: 3_600_000,
  async run({ db, dir }, now, stopping) {
    const last = lastVerificationNote.get(db);
    // A failure may have come from an outside checkpoint, which this run lacks. Only the owner's next run clears it.
    const isDue = latestCheckpointNote.get(db) && last?.ok !== false && Math.abs(now - (last?.at ?? 0)) >= 7 * DAY_MS;
    if (isDue) await verifyInWorker(dir, stopping);
  },
};
