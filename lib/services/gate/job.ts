import type { Job } from "@/lib/store/job";
import { giveUpOverdue } from "./deliver";
import { syncFreeze } from "./freeze";
import { notifyOfDrafts } from "./notify";

export const gateJob: Job = {
  name: "gate",
  everyMs: 5000,
  run(store, now) {
    syncFreeze(store, now);
    giveUpOverdue(store.db, now);
    notifyOfDrafts(store, now);
  },
};
