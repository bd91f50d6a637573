import { type Db, inTransaction, prepared } from "@/db/connection";
import { eraseWaitingText } from "@/lib/alerts/outbox";
import { UserError } from "@/lib/errors";
import { forgetSearchIndex } from "@/lib/evidence/search";
import { storySeqs } from "@/lib/evidence/story";
import { eraseRefusedRows } from "@/lib/ingest/refused";
import { record } from "@/lib/ledger/append";
import { erasureEvent } from "./events";

export type Erasure = ({ proposal: string } | { before: number }) & { reason?: string };

export interface Erased {
  erased: number;
  /** False where another process's open read kept the old pages in the write-ahead log. */
  flushed: boolean;
  /** Refused rows have no time that can be trusted, so they are erased by the day that they were set aside. */
  refused_rows_kept: number;
}

/** Removes free text and addresses, on the record. Leaves stay as they are, so proofs and figures still hold. */
export function erase(db: Db, erasure: Erasure, now: number): Erased {
  const erased = inTransaction(db, () => {
    const scope = "before" in erasure ? { before: erasure.before } : { events: eventsOf(db, erasure.proposal) };
    const { changes } =
      "before" in scope
        ? prepared(db, `${ERASE} (SELECT seq FROM events WHERE at < ?)`).run(scope.before)
        : prepared(db, `${ERASE} (SELECT value FROM json_each(?))`).run(JSON.stringify(scope.events));
    eraseRefusedRows(db, erasure);
    if ("before" in erasure) eraseWaitingText(db, erasure.before);
    forgetSearchIndex(db);
    record(db, erasureEvent.create(now, scope, erasure.reason ? { reason: erasure.reason } : undefined));
    return changes;
  });
  // Copies of a row linger in pages that it once moved out of. Only writing the file afresh is sure to drop them.
  db.$client.exec("VACUUM");
  const [{ busy }] = db.$client.pragma("wal_checkpoint(TRUNCATE)") as [{ busy: number }];
  const kept = "before" in erasure ? prepared<number>(db, "SELECT count(*) FROM refused_rows").pluck().get() : 0;
  return { erased, flushed: busy === 0, refused_rows_kept: kept ?? 0 };
}

const ERASE = "UPDATE ledger SET text = NULL WHERE text IS NOT NULL AND seq IN";

function eventsOf(db: Db, proposal: string): number[] {
  const seqs = storySeqs(db, proposal, Number.MAX_SAFE_INTEGER);
  if (seqs.length === 0) throw new UserError(`No event has the id "${proposal}", so nothing was erased.`, 404);
  return seqs;
}
