import type { Job } from "@/lib/server/job";
import { planWeeks, sendDue } from "./schedule";
import { revealDueCanaries } from "./settle";

/** Three jobs, so that a long run holds up neither a reveal nor next week's plan. */
export const CANARY_JOBS: readonly Job[] = [
  { name: "canary reveal", everyMs: 5000, run: revealDueCanaries },
  { name: "canary plan", everyMs: 60_000, run: planWeeks },
  { name: "canary send", everyMs: 2000, run: sendDue },
];
