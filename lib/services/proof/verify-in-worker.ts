import { once } from "node:events";
import path from "node:path";
import { packageRoot } from "@/lib/base/package-root";
import type { Verification } from "@/lib/model/proof/verification";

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
