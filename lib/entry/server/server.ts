import { messageOf, UserError } from "@/lib/base/errors";
import { ownerLink } from "@/lib/services/access/logins";
import { servedAtNote } from "@/lib/store/base-url";
import type { StoreLocation } from "@/lib/store/location";
import { currentVersion } from "@/lib/store/queries/config";
import type { Store } from "@/lib/store/store";
import { openStore } from "@/lib/store/store";
import { holdLease, SERVER_LEASE } from "@/lib/store/work/lease";
import { guardRequest } from "./guard";
import { startHttp } from "./http";
import { JOBS } from "./jobs";
import { runWith } from "./running";
import { startScheduler } from "./scheduler";

/** Opens the store, then serves the pages and routes and runs the jobs. */
export async function startServer(options: StoreLocation & { port: number; host: string }) {
  const store = openStore(options);
  store.syncConfig(Date.now());
  const problem = store.configProblem();
  // Once a config has been good, a broken edit must not keep the watcher down: it serves, and alerts.
  if (problem && !currentVersion(store.db)) throw new UserError(problem);
  if (problem) console.error(`${problem}\nThe last good config stays in force, and the gate refuses every send.`);
  runWith(store);
  const ownNames = () => [options.host.toLowerCase(), URL.parse(store.config().public_url ?? "")?.hostname ?? ""];
  const http = await startHttp({
    ...options,
    guard(request, response) {
      tryToSyncConfig(store);
      return guardRequest(request, response, ownNames);
    },
  });
  holdLease(store.db, SERVER_LEASE, Date.now());
  servedAtNote.set(store.db, http.url);
  const stopJobs = startScheduler(store, JOBS);
  return {
    url: http.url,
    dir: store.dir,
    login: ownerLink(store.db, http.url, Date.now()),
    async close() {
      await Promise.all([http.close(), stopJobs()]);
      store.close();
    },
  };
}

/** A store that cannot be written must still answer Freeze, so the config then stays as it was. */
function tryToSyncConfig(store: Store): void {
  try {
    store.syncConfig(Date.now());
  } catch (error) {
    console.error(`The edited config could not be recorded, and is not in force yet: ${messageOf(error)}`);
  }
}
