import { type Db, inTransaction } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { storySeqs } from "@/lib/figures/evidence/story";
import { erasureEvent } from "@/lib/model/events/ledger";
import { countRefusedRows, eraseRefusedRows } from "@/lib/store/imports/refused-rows";
import { record } from "@/lib/store/ledger/append";
import { dropOldPages, eraseText } from "@/lib/store/ledger/erase-text";
import { eraseWaitingText } from "@/lib/store/work/outbox";
import { forgetSearchIndex } from "@/lib/store/work/search-index";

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
    const changes = eraseText(db, scope);
    eraseRefusedRows(db, erasure);
    if ("before" in erasure) eraseWaitingText(db, erasure.before);
    forgetSearchIndex(db);
    record(db, erasureEvent.create(now, scope, erasure.reason ? { reason: erasure.reason } : undefined));
    return changes;
  });
  return { erased, flushed: dropOldPages(db), refused_rows_kept: "before" in erasure ? countRefusedRows(db) : 0 };
}

function eventsOf(db: Db, proposal: string): number[] {
  const seqs = storySeqs(db, proposal, Number.MAX_SAFE_INTEGER);
  if (seqs.length === 0) throw new UserError(`No event has the id "${proposal}", so nothing was erased.`, 404);
  return seqs;
}
