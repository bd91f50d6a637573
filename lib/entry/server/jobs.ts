import { alertJobs } from "@/lib/services/alerts/job";
import { CANARY_JOBS } from "@/lib/services/canaries/schedule";
import { searchIndexJob } from "@/lib/services/evidence/list";
import { gateJob } from "@/lib/services/gate/job";
import { followJob } from "@/lib/services/ingest/follow/job";
import { retractionJob } from "@/lib/services/ingest/retract";
import { erasureJob } from "@/lib/services/proof/erase";
import { verifyJob } from "@/lib/services/proof/verify-in-worker";
import { scanJob } from "@/lib/services/scan/job";
import { ingestInProgress } from "@/lib/store/imports/imports";
import type { Job } from "@/lib/store/job";
import { keepLogShort } from "@/lib/store/ledger/empty-log";
import { removeStaleScratch } from "@/lib/store/ledger/replay";
import { holdLease, SERVER_LEASE } from "@/lib/store/work/lease";
import { dropExpiredSecrets } from "@/lib/store/work/sealed";

const upkeepJob: Job = {
  name: "upkeep",
  everyMs: SERVER_LEASE.lastsMs / 4,
  run({ db, dir }, now) {
    removeStaleScratch(dir, now);
    // During an import it would wait for the write lock, and every request with it.
    if (ingestInProgress(db, now)) return;
    holdLease(db, SERVER_LEASE, now);
    dropExpiredSecrets(db, now);
  },
};

/** The front thread leaves this to others, since it would stop for the whole log at once. */
const checkpointJob: Job = { name: "checkpoint", everyMs: 1000, run: ({ db }) => keepLogShort(db) };

export const JOBS: readonly Job[] = [
  upkeepJob,
  checkpointJob,
  searchIndexJob,
  verifyJob,
  erasureJob,
  retractionJob,
  scanJob,
  gateJob,
  ...CANARY_JOBS,
  followJob,
  ...alertJobs(),
];
