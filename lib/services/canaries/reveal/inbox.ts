import type { Db } from "@/db/connection";
import type { Reveal } from "@/lib/model/canary/planted";
import { canaryEvent } from "@/lib/model/events/canaries";
import { readEvents } from "@/lib/store/queries/events";
import { planted } from "@/lib/store/work/planted";
import { reveal } from "./reveal";

/** Reveals a planted draft as the owner decides it. Null means a real draft, the only kind that may be given a token. */
export function revealInboxCanary(
  db: Db,
  { proposal, verdict, reason }: { proposal: string; verdict: "approve" | "reject" | "revise"; reason?: string },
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
