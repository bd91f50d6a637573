import { once } from "node:events";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { UserError } from "@/lib/base/errors";
import { packageRoot } from "@/lib/base/package-root";
import type { StoreLocation } from "@/lib/store/location";
import type { Listening, ListenOptions } from "./listen";

export const FRONT_SECRET_HEADER = "x-dissent-front";

/** Where the front thread passes the requests that it does not answer itself. */
export interface DashboardAddress {
  port: number;
  secret: string;
}

export interface FrontTask extends ListenOptions {
  location: StoreLocation;
  dashboard: DashboardAddress;
}

export type ToFront = { passProblem: string | null } | "close";
export type FromFront = Listening | { refusal: string } | "ready";

/**
 * Starts the thread that owns the server's port. It answers the pipeline's calls itself, so that no page or job can keep
 * them waiting. If it fails, the process ends with its error.
 */
export async function startFront(task: FrontTask) {
  const worker = new Worker(path.join(packageRoot(), "dist", "front-worker.js"), { workerData: task });
  worker.on("error", (error) => {
    console.error(error);
    process.exit(1);
  });
  const exited = new Promise((resolve) => worker.once("exit", resolve));
  const tell = (message: ToFront) => worker.postMessage(message);
  const ready = new Promise<void>((resolve) => worker.on("message", (message) => message === "ready" && resolve()));
  const [opened] = (await once(worker, "message")) as [Exclude<FromFront, "ready">];
  if ("refusal" in opened) throw new UserError(opened.refusal);
  return {
    ...opened,
    ready,
    tell,
    async close(): Promise<void> {
      tell("close");
      await exited;
    },
  };
}
