import { FailureLimit } from "@/lib/services/access/failure-limit";
import { openStore, type Store } from "@/lib/store/store";

interface Running {
  store: Store;
  failedLogins: FailureLimit;
}

/** On `globalThis`, because the CLI, the pages and the routes each bundle their own copy of this module. */
const shared = globalThis as { dissentRunning?: Running };

/** Shares a store with the pages and routes of this process. */
export function runWith(store: Store): Running {
  shared.dissentRunning = { store, failedLogins: new FailureLimit() };
  return shared.dissentRunning;
}

/** Under `next dev` nothing has called `runWith`, and the environment names the data folder. */
export function running(): Running {
  return shared.dissentRunning ?? runWith(openStore());
}
