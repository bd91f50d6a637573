import { messageOf, UserError } from "@/lib/base/errors";
import { storySeqs } from "@/lib/figures/evidence/story";
import { erasureEvent } from "@/lib/model/events/ledger";
import { revealDueCanaries } from "@/lib/services/canaries/reveal/due";
import { dropIdleSpools } from "@/lib/services/ingest/input/spool";
import { predecessorsOf } from "@/lib/store/imports/holders";
import { countRefusedRows, eraseRefusedRows } from "@/lib/store/imports/refused-rows";
import { type LongWrite, runBlocking, runYielding, WriteTurns } from "@/lib/store/imports/write-turns";
import type { Job } from "@/lib/store/job";
import { record } from "@/lib/store/ledger/append";
import {
  clearFiles,
  ERASURE_LEASE,
  type ErasureScope,
  eraseTexts,
  finishErasure,
  textsIn,
} from "@/lib/store/ledger/erase-text";
import { ledgerSize } from "@/lib/store/queries/events";
import type { Store } from "@/lib/store/store";
import { shownDraftId } from "@/lib/store/work/held-drafts";
import { tryToRelease } from "@/lib/store/work/lease";
import { eraseWaitingText } from "@/lib/store/work/outbox";
import { unsealCopies } from "./erase-copies";

export type Erasure = ({ proposal: string } | { before: number }) & { reason?: string };

export interface Erased {
  erased: number;
  /** False where another process's open read kept the old pages in the write-ahead log. */
  flushed: boolean;
  /** Refused rows have no time that can be trusted, so they are erased by the day that they were set aside. */
  refused_rows_kept: number;
}

/** Up to this many texts go in the transaction that records their erasure. */
const AT_ONCE = 500;
const READERS_WAIT_MS = 30_000;

/**
 * Removes free text and addresses, and the canaries' copies of them, on the record. Leaves stay as they are, so proofs
 * and figures still hold.
 */
export function erase(store: Store, erasure: Erasure, now: number): Erased {
  return runBlocking(eraseInTurns(store, erasure, now));
}

export function* eraseInTurns(store: Store, erasure: Erasure, now: number): LongWrite<Erased> {
  const { db } = store;
  const turns = new WriteTurns(db, ERASURE_LEASE);
  let erased = 0;
  let round = yield* beginRound(store, turns, erasure, 0, now);
  try {
    // Text can be copied before its slice comes, into a canary or a new reading of its row. Another round finds those.
    for (; round.left.length > 0; round = yield* beginRound(store, turns, erasure, round.seq, now)) {
      yield* turns.each(round.left, (seqs) => {
        erased += eraseTexts(db, seqs);
      });
    }
    const flushed = yield* clearFiles(db, READERS_WAIT_MS);
    return {
      erased: erased + round.erased,
      flushed,
      refused_rows_kept: "before" in erasure ? countRefusedRows(db) : 0,
    };
  } catch (error) {
    tryToRelease(db, ERASURE_LEASE.name);
    const next = "It may need free disk of twice the file's size, and is finished when the store is next opened.";
    throw new UserError(`The erasure is recorded, but the file still holds the text: ${messageOf(error)}. ${next}`);
  }
}

/**
 * Records an erasure, unless it follows one, numbered `after`, that left nothing. It erases a few texts itself, and gives
 * many back.
 */
function* beginRound(store: Store, turns: WriteTurns, erasure: Erasure, after: number, now: number) {
  const { db } = store;
  const upTo = ledgerSize(db);
  // This reads every event, so it is done before the lock is taken.
  const old = "before" in erasure ? textsIn(db, erasure, { after, upTo }) : [];
  return yield* turns.once(() => {
    // A verdict that is already in the log counts, so that an erasure cannot hide a miss.
    revealDueCanaries(store, now);
    const asked = "before" in erasure ? { before: erasure.before } : { events: eventsOf(store, erasure.proposal) };
    const copies = unsealCopies(db, asked, now);
    const events = [...new Set([...(asked.events ?? []), ...copies.events])];
    const scope: ErasureScope = events.length > 0 ? { ...asked, events } : asked;
    const seqs = old.concat(textsIn(db, scope, { after: upTo, upTo: ledgerSize(db) }));
    if (after > 0 && seqs.length === 0) return { seq: after, left: [], erased: 0 };
    eraseRefusedRows(db, erasure);
    for (const proposal of copies.proposals) eraseRefusedRows(db, { proposal });
    if ("before" in erasure) eraseWaitingText(db, erasure.before);
    dropIdleSpools(store.dir);
    const seq = record(db, erasureEvent.create(now, scope, erasure.reason ? { reason: erasure.reason } : undefined));
    return seqs.length > AT_ONCE ? { seq, left: seqs, erased: 0 } : { seq, left: [], erased: eraseTexts(db, seqs) };
  });
}

/** For an erasure that was cut short while the server had the store open already. */
export const erasureJob: Job = {
  name: "erasure",
  everyMs: 30_000,
  run: ({ db }, now, stopping) => runYielding(db, finishErasure(db, now), stopping),
};

function eventsOf({ db }: Store, proposal: string): number[] {
  const seqs = storySeqs(db, shownDraftId(db, proposal), Number.MAX_SAFE_INTEGER);
  if (seqs.length === 0) throw new UserError(`No event has the id "${proposal}", so nothing was erased.`, 404);
  // An earlier reading of a row keeps the same text, and may not have named the proposal.
  return [...new Set([...seqs, ...[...predecessorsOf(db, seqs).values()].flat()])];
}
