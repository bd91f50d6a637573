import { workerData } from "node:worker_threads";
import { openStore, type Store } from "@/lib/store/store";
import type { LoadTask } from "./background";
import { fileInput } from "./input";
import { conversionFor, planPart } from "./plan";
import { packedBatchesOf, type ReadTask } from "./reading";
import { serveThread } from "./thread";

await serveThread(run(workerData));

async function* run(task: LoadTask | ReadTask) {
  const store = openStore(task.location);
  try {
    yield* task.kind === "load" ? load(store, task) : read(store, task);
  } finally {
    store.close();
  }
}

async function* load(store: Store, { file, options }: LoadTask) {
  const { ingest } = await import("./ingest");
  yield await ingest(store, [fileInput(file.path, file.name)], { ...options, threads: true });
}

async function* read(store: Store, { file, options }: ReadTask) {
  const conversion = conversionFor(store, options);
  const part = await planPart(fileInput(file.path, file.name), conversion);
  yield* packedBatchesOf(part, conversion);
}
