import { on } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { isUserError, messageOf, UserError } from "@/lib/base/errors";
import { packageRoot } from "@/lib/base/package-root";
import type { StoreLocation } from "@/lib/store/location";
import type { Store } from "@/lib/store/store";

// Not imported, since Next's bundler would rewrite `new Worker`.
const threads = process.getBuiltinModule("node:worker_threads");

type Message<Value> =
  { value: Value } | { done: true } | { error: { message: string; status?: number; code?: string } };

/** How many values a thread may make before the first of them is taken. */
const AHEAD = 2;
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

/** The thread's side of `inThread`. */
export async function serveThread(values: AsyncIterable<unknown>): Promise<void> {
  const port = threads.parentPort as NonNullable<typeof threads.parentPort>;
  const replies = on(port, "message");
  let sent = 0;
  try {
    for await (const value of values) {
      port.postMessage({ value });
      if (++sent >= AHEAD && (await replies.next()).value[0] === "stop") return;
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
