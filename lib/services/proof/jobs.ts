import { DAY_MS } from "@/lib/base/days";
import type { Job } from "@/lib/store/job";
import { removeStaleScratch } from "@/lib/store/ledger/replay";
import { lastVerificationNote, latestCheckpointNote } from "./checkpoint";
import { verifyInWorker } from "./verify-in-worker";

/** Weekly, once there is a checkpoint to verify against. */
export const verifyJob: Job = {
  name: "verify",
  everyMs: 3_600_000,
  async run({ db, dir }, now, stopping) {
    removeStaleScratch(dir, now);
    const last = lastVerificationNote.get(db);
    // A failure may have come from an outside checkpoint, which this run lacks. Only the owner's next run clears it.
    const isDue = latestCheckpointNote.get(db) && last?.ok !== false && now - (last?.at ?? 0) >= 7 * DAY_MS;
    if (isDue) await verifyInWorker(dir, stopping);
  },
};
