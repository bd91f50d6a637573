import { workerData } from "node:worker_threads";
import { openStore } from "@/lib/store/store";
import type { LoadTask } from "./background";
import { ingest } from "./ingest";
import { fileInput } from "./input";
import { serveThread } from "./thread";

await serveThread(run(workerData));

async function* run(task: LoadTask) {
  const store = openStore(task.location);
  try {
    yield await ingest(store, [fileInput(task.file.path, task.file.name)], task.options);
  } finally {
    store.close();
  }
}
