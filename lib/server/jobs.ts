import { alertJobs } from "@/lib/alerts/job";
import { CANARY_JOBS } from "@/lib/canary/jobs";
import { searchIndexJob } from "@/lib/evidence/search";
import { gateJob } from "@/lib/gate/job";
import { followJob } from "@/lib/ingest/follow/job";
import { verifyJob } from "@/lib/proof/jobs";
import { scanJob } from "@/lib/scan/job";
import { dropExpiredSecrets } from "@/lib/store/sealed";
import type { Job } from "./job";

const tidyJob: Job = { name: "tidy", everyMs: 3_600_000, run: (store, now) => dropExpiredSecrets(store.db, now) };

export const JOBS: readonly Job[] = [
  tidyJob,
  searchIndexJob,
  verifyJob,
  scanJob,
  gateJob,
  ...CANARY_JOBS,
  followJob,
  ...alertJobs(),
];
