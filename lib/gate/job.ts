import type { Job } from "@/lib/server/job";
import { giveUpOverdue } from "./deliver";
import { syncFreeze } from "./freeze";

export const gateJob: Job = {
  name: "gate",
  everyMs: 5000,
  run(store, now) {
    syncFreeze(store, now);
    giveUpOverdue(store.db, now);
  },
};
