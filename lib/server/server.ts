import { currentConfig } from "@/db/schema/events";
import { ownerLink } from "@/lib/access/logins";
import { UserError } from "@/lib/errors";
import type { StoreLocation } from "@/lib/store/location";
import { openStore } from "@/lib/store/store";
import { servedAtNote } from "./base-url";
import { guardRequest } from "./guard";
import { startHttp } from "./http";
import { JOBS } from "./jobs";
import { runWith } from "./running";
import { startScheduler } from "./scheduler";

/** Opens the store, then serves the pages and routes and runs the jobs. */
export async function startServer(options: StoreLocation & { port: number; host: string }) {
  const store = openStore(options);
  const problem = store.configProblem();
  // Once a config has been good, a broken edit must not keep the watcher down: it serves, and alerts.
  if (problem && !store.db.select().from(currentConfig).get()) throw new UserError(problem);
  if (problem) console.error(`${problem}\nThe last good config stays in force, and the gate refuses every send.`);
  runWith(store);
  const ownNames = () => [options.host.toLowerCase(), URL.parse(store.config().public_url ?? "")?.hostname ?? ""];
  const http = await startHttp({ ...options, guard: (request, response) => guardRequest(request, response, ownNames) });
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
