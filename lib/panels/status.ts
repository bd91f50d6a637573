import type { FloorReport } from "@/lib/report/types";
import { isUnder } from "@/lib/stats/is-under";

/** A panel clears its floor only if it decided most proposals, and would clear it had every open one passed. */
export function withMissingVotes(held: FloorReport): FloorReport {
  const { decided, disagreed, undecided } = held.verdicts;
  if (held.status !== "ok" || held.floor === null) return held;
  const isInDoubt = undecided > decided || isUnder(disagreed / (decided + undecided), held.floor);
  return isInDoubt ? { ...held, status: "insufficient" } : held;
}
