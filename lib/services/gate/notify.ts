import { z } from "zod";
import { type Db, inTransaction } from "@/db/connection";
import { counted } from "@/lib/base/format";
import { notifyOwner } from "@/lib/notify/enqueue";
import { countWaiting, type DraftFacts, waitingDrafts } from "@/lib/store/queries/drafts";
import type { Store } from "@/lib/store/store";
import { note } from "@/lib/store/work/notes";

const QUIET_MS = 5 * 60_000;

/** When the owner was last told, and the newest draft that this covered. */
const lastNotice = note("draft-notice", z.object({ at: z.number(), seq: z.int() }));

/**
 * Tells the owner of the drafts that have come since the last notice. It quotes none of them, since the channels are
 * out of agents' reach and a draft's text is unapproved.
 */
export function notifyOfDrafts(store: Store, now: number): void {
  const { db } = store;
  // Looks first without the write lock, which an import may be holding.
  if (!store.config().gate.notify_drafts || unannounced(db, now).length === 0) return;
  inTransaction(db, () => {
    const fresh = unannounced(db, now);
    const newest = fresh.at(-1);
    if (!newest) return;
    const authors = [...new Set(fresh.map(({ actor }) => actor))].join(", ");
    const title = `${counted(countWaiting(db), "draft waits", "drafts wait")} for your approval`;
    const lines = [`${counted(fresh.length, "is", "are")} new, from ${authors}.`];
    notifyOwner(store, { type: "draft.waiting", title, lines, link: "/inbox" }, now);
    lastNotice.set(db, { at: now, seq: newest.arrived });
  });
}

function unannounced(db: Db, now: number): DraftFacts[] {
  const last = lastNotice.get(db);
  if (last && Math.abs(now - last.at) < QUIET_MS) return [];
  return waitingDrafts(db).filter(({ arrived }) => arrived > (last?.seq ?? 0));
}
