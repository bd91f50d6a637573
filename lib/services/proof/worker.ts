import { parentPort, workerData } from "node:worker_threads";
import { openStore } from "@/lib/store/store";
import { verifyStore } from "./verify-store";

const store = openStore({ data: workerData.dir, mustExist: true });
try {
  parentPort?.postMessage(await verifyStore(store, {}, Date.now()));
} finally {
  store.close();
}
