import { UserError } from "@/lib/base/errors";
import { ownerLink } from "@/lib/services/access/logins";
import { unstoredOf } from "@/lib/services/alerts/pass-notes";
import { publicKeyOf } from "@/lib/services/proof/checkpoint";
import { servedAtNote } from "@/lib/store/base-url";
import type { StoreLocation } from "@/lib/store/location";
import { currentVersion } from "@/lib/store/queries/config";
import type { Store } from "@/lib/store/store";
import { openStore } from "@/lib/store/store";
import { holdLease, SERVER_LEASE } from "@/lib/store/work/lease";
import { storeSecret } from "@/lib/store/work/sealed";
import { openDashboard } from "./dashboard";
import { startFront } from "./front";
import { guardOf } from "./guard";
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
  makeSecrets(store);
  runWith(store);
  const dashboard = await openDashboard(guardOf(store, options.host));
  const { data, config, host, port } = options;
  const front = await startFront({ location: { data, config }, host, port, dashboard: dashboard.address }).catch(
    async (error) => {
      await dashboard.close();
      throw error;
    },
  );
  await Promise.all([front.ready, dashboard.start({ host, port: front.port })]).catch(async (error) => {
    await front.close();
    await dashboard.close();
    throw error;
  });
  holdLease(store.db, SERVER_LEASE, Date.now());
  servedAtNote.set(store.db, front.url);
  const stopJobs = startScheduler(store, JOBS, () => front.tell({ passProblem: unstoredOf(store).problem }));
  return {
    url: front.url,
    dir: store.dir,
    newLogin: () => ownerLink(store.db, front.url, Date.now()),
    async close() {
      await Promise.all([front.close().then(dashboard.close), stopJobs()]);
      store.close();
    },
  };
}

/** Pages and posts use these. A page must not need to write on a full disk, nor a post before its turn. */
function makeSecrets({ db }: Store): void {
  for (const purpose of ["spot-checks", "mutators", "envelope", "identity"]) storeSecret(db, purpose);
  publicKeyOf(db);
}
