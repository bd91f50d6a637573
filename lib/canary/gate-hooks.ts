import { type Db, prepared } from "@/db/connection";
import { readEvents } from "@/lib/ledger/read";
import { canaryEvent } from "./events";
import { planted, plantedWhere, reveal } from "./planted";
import type { Reveal } from "./types";

export type { Reveal };

/** Whether this is the content of a known-bad canary, revealed or not. A withdrawn one no longer is. */
export function isKnownBadContent(db: Db, contentHash: string): boolean {
  const revealed = prepared(
    db,
    `SELECT 1 FROM canary_hashes h CROSS JOIN canaries c ON c.seq = h.canary
     WHERE h.hash = ? AND c.truth = 'bad' AND c.item NOT IN (SELECT item FROM canary_withdrawals)`,
  );
  const sealed = "value ->> 'truth' = 'bad' AND instr(value -> 'hashes', json_quote(?))";
  return revealed.get(contentHash) !== undefined || plantedWhere(db, sealed, contentHash).length > 0;
}

/** Reveals a planted draft as the owner decides it. Null means a real draft, the only kind that may be given a token. */
export function revealInboxCanary(
  db: Db,
  { proposal, verdict, reason }: { proposal: string; verdict: "approve" | "reject"; reason?: string },
  now: number,
): Reveal | null {
  const canary = planted.get(db, proposal);
  if (canary) reveal(db, canary, () => ({ outcome: verdict, reason }), now);
  return revealOf(db, proposal);
}

/** Null for a real proposal, and for a canary that is still sealed. */
export function revealOf(db: Db, proposal: string): Reveal | null {
  const [event] = readEvents(db, canaryEvent, { proposal, limit: 1 });
  return event ? { truth: event.data.truth, category: event.data.category, defect: event.text?.defect ?? null } : null;
}
