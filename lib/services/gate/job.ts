import type { Job } from "@/lib/store/job";
import type { Store } from "@/lib/store/store";
import { giveUpOverdue } from "./deliver";
import { syncFreeze } from "./freeze";
import { expireGrants } from "./grants";
import { notifyOfDrafts } from "./notify";

export const gateJob: Job = {
  name: "gate",
  everyMs: 5000,
  run(store, now) {
    catchUpGate(store, now);
    notifyOfDrafts(store, now);
  },
};

/** Records what has happened with no request to see it: a freeze by hand, a delivery whose process died, an expiry. */
export function catchUpGate(store: Store, now: number): void {
  syncFreeze(store, now);
  giveUpOverdue(store.db, now);
  expireGrants(store.db, now);
}
