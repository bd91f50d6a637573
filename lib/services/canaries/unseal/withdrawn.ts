import type { Db } from "@/db/connection";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { readEvents } from "@/lib/store/queries/events";
import { planted } from "@/lib/store/work/planted";
import { reveal } from "./reveal";

/** For a copy that is taken out of the Inbox with its real draft. That is no lapse of the owner's. */
export function revealWithdrawn(db: Db, proposal: string, now: number): void {
  const canary = planted.get(db, proposal);
  if (!canary) return;
  // An edit is a verdict in the ledger, and a canary that has one cannot be called unsent.
  const wasEdited = readEvents(db, verdictEvent, { proposal, limit: 1 }).length > 0;
  const reason = "Its real draft was withdrawn or erased before it was decided.";
  reveal(db, canary, () => ({ outcome: wasEdited ? "inconclusive" : "unsent", reason }), now);
}
