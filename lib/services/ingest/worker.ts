import { workerData } from "node:worker_threads";
import { openStore, type Store } from "@/lib/store/store";
import { fileInput } from "./input/input";
import type { LoadTask, PreviewTask } from "./load/background";
import { conversionFor, planPart } from "./load/plan";
import { previewsOf } from "./load/preview";
import { packedBatchesOf, type ReadTask, shareOfReadAhead } from "./load/reading";
import { serveThread } from "./load/thread";
import type { RemapTask } from "./remap-task";

const task: LoadTask | ReadTask | PreviewTask | RemapTask = workerData;
if (task.kind === "read") await serveThread(onStore(task, read), shareOfReadAhead);
else await serveThread(onStore(task, run));

async function* onStore<Task extends typeof task, Value>(
  given: Task,
  work: (store: Store, task: Task) => AsyncIterable<Value>,
) {
  const store = openStore({ ...given.location, mustExist: true });
  try {
    yield* work(store, given);
  } finally {
    store.close();
  }
}

async function* run(store: Store, task: LoadTask | PreviewTask | RemapTask) {
  if (task.kind === "remap") yield await (await import("./remap-task")).runRemapTask(store, task);
  else if (task.kind === "preview") yield* previewsOf(store, fileInput(task.file.path, task.file.name), task.options);
  else yield* load(store, task);
}

async function* load(store: Store, { file, options }: LoadTask) {
  const { ingest } = await import("./load/ingest");
  yield await ingest(store, [fileInput(file.path, file.name)], { ...options, threads: true });
}

async function* read(store: Store, { file, options }: ReadTask) {
  const conversion = conversionFor(store, options);
  const part = await planPart(fileInput(file.path, file.name), conversion);
  yield* packedBatchesOf(part, conversion);
}
