import { on } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { sumOf } from "@/lib/base/collections";
import { isUserError, messageOf, UserError } from "@/lib/base/errors";
import { packageRoot } from "@/lib/base/package-root";
import type { StoreLocation } from "@/lib/store/location";
import type { Store } from "@/lib/store/store";

// Not imported, since Next's bundler would rewrite `new Worker`.
const threads = process.getBuiltinModule("node:worker_threads");

type Message<Value> =
  { value: Value } | { done: true } | { error: { message: string; status?: number; code?: string } };

/** A thread that passes these fails its import, and leaves the server standing. */
const resourceLimits = { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 48 };

/** Runs a task of worker.ts on a thread of its own, and gives what it yields. */
export async function* inThread<Value>(task: object): AsyncGenerator<Value> {
  const file = path.join(packageRoot(), "dist", "ingest-worker.js");
  const worker = new threads.Worker(file, { workerData: task, resourceLimits });
  try {
    for await (const [message] of on(worker, "message", { close: ["exit"] }) as AsyncIterable<[Message<Value>]>) {
      if ("done" in message) return;
      if ("error" in message) throw revived(message.error);
      worker.postMessage("next");
      yield message.value;
    }
    throw new Error("The import's thread ended early");
  } finally {
    worker.postMessage("stop");
  }
}

/** The thread's side of `inThread`. It pauses while the shares of the values that have not been taken come to 1. */
export async function serveThread<Value>(
  values: AsyncIterable<Value>,
  shareOf: (value: Value) => number = () => 1 / 2,
): Promise<void> {
  const port = threads.parentPort as NonNullable<typeof threads.parentPort>;
  const replies = on(port, "message");
  const untaken: number[] = [];
  try {
    for await (const value of values) {
      port.postMessage({ value });
      untaken.push(shareOf(value));
      for (; sumOf(untaken, (share) => share) >= 1; untaken.shift()) {
        if ((await replies.next()).value[0] === "stop") return;
      }
    }
    port.postMessage({ done: true });
  } catch (error) {
    const { status, code } = error as { status?: number; code?: string };
    if (!isUserError(error) && !code) console.error(error);
    port.postMessage({ error: { message: messageOf(error), status, code } });
  } finally {
    await replies.return?.();
  }
}

/** For a thread to open the same store. */
export function locationOf({ dir, configFile }: Store): StoreLocation {
  return { data: dir, config: existsSync(configFile) ? configFile : undefined };
}

function revived({ message, status, code }: { message: string; status?: number; code?: string }): Error {
  return status ? new UserError(message, status) : Object.assign(new Error(message), code && { code });
}
