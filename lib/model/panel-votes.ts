import { compareText } from "@/lib/base/collections";
import { isDecided, isDisagreement } from "./events/verdicts";

export interface Seats {
  seats: readonly string[];
  needs: number;
}

export interface Vote {
  seat: string;
  at: number;
  outcome: string;
}

export type Ruling = "approved" | "disagreed" | "undecided";

/**
 * A panel's verdict from each seat's first decided vote, with the vote that settled it. It approves once `needs` seats
 * have, and disagrees once too few are left for that. A seat that crashed or never voted counts as neither.
 */
export function firstRuling<Cast extends Vote>(
  { seats, needs }: Seats,
  votes: readonly Cast[],
): { ruling: Ruling; by: Cast } | undefined {
  const inOrder = votes.toSorted((a, b) => a.at - b.at || disagreementFirst(a, b) || compareText(a.seat, b.seat));
  const voted = new Set<string>();
  let approvals = 0;
  for (const vote of inOrder) {
    if (!isDecided(vote.outcome) || voted.has(vote.seat)) continue;
    voted.add(vote.seat);
    if (vote.outcome === "approve") approvals++;
    if (approvals >= needs) return { ruling: "approved", by: vote };
    if (voted.size - approvals > seats.length - needs) return { ruling: "disagreed", by: vote };
  }
  const last = inOrder.at(-1);
  return last && { ruling: "undecided", by: last };
}

/** Where the vote stands after each seat's latest decided vote. A lone checker is a panel of one. */
export function standingRuling(panel: Seats, votes: readonly Vote[]): Ruling | undefined {
  const latest = new Map<string, Vote>();
  for (const vote of votes.toSorted((a, b) => b.at - a.at || disagreementFirst(a, b))) {
    if (!isDecided(latest.get(vote.seat)?.outcome ?? null)) latest.set(vote.seat, vote);
  }
  return firstRuling(panel, [...latest.values()])?.ruling;
}

/** Whether enough seats decided for an approval to have been possible. A veto can settle a proposal on fewer. */
export function hasQuorum({ needs }: Seats, votes: readonly Vote[]): boolean {
  return new Set(votes.flatMap(({ seat, outcome }) => (isDecided(outcome) ? seat : []))).size >= needs;
}

/** A seat may be a raw name or a party. */
export function seatOf({ seats }: Seats, rawChecker: string, party: string): string | undefined {
  return [rawChecker, party].find((name) => seats.includes(name));
}

function disagreementFirst(a: Vote, b: Vote): number {
  return Number(isDisagreement(b.outcome)) - Number(isDisagreement(a.outcome));
}

/** Marks a panel's disagreement on fewer votes than an approval needs. It lies clear of the bits in `MARKS`. */
export const VETO = 1 << 30;
