import type { Db } from "@/db/connection";
import { eventsLike } from "@/lib/store/imports/identities";
import { dismissRefusedRows } from "@/lib/store/imports/refused-rows";
import { eventsOfRows } from "@/lib/store/imports/row-keys";
import { type LongWrite, runYielding, WriteTurns } from "@/lib/store/imports/write-turns";
import { clearUnderWay, unretracted } from "@/lib/store/ledger/retract";
import { projectWithdrawn } from "@/lib/store/projections/retraction";
import { eventAt } from "@/lib/store/queries/events";
import { isRetracting, type Retracting, retractionUnderWay } from "@/lib/store/queries/retracting";
import { isLeased, type Lease, releaseLease, tryToRelease } from "@/lib/store/work/lease";
import type { Batch } from "../row/batches";
import { splitIdentity, withVersion } from "../row/identity";
import { Bequests } from "./bequests";
import { storedCalls } from "./same-call";

/** It only spares work. Two processes at one retraction would each skip what the other has done. */
export const RETRACTION_LEASE: Lease = { name: "retraction", lastsMs: 60_000 };
const POLL_MS = 100;
const PAGE = 5000;

/** Ends once no retraction is under way. It waits for a process that is at one, and otherwise does the rest itself. */
export function* finishRetraction(db: Db, now: number): LongWrite {
  for (let retracting = retractionUnderWay(db); retracting; retracting = retractionUnderWay(db)) {
    if (isLeased(db, RETRACTION_LEASE.name, Date.now())) yield POLL_MS;
    else yield* carryOut(db, retracting, now);
  }
}

/** For work that must not begin on a half-retracted store. */
export async function afterRetraction(db: Db, stopping?: AbortSignal): Promise<void> {
  if (isRetracting(db)) await runYielding(db, finishRetraction(db, Date.now()), stopping);
}

/** Takes out what is left of a retraction that is on the record. */
export function* carryOut(db: Db, retracting: Retracting, now: number): LongWrite {
  const turns = new WriteTurns(db, RETRACTION_LEASE);
  try {
    const seqs = unretracted(db, retracting);
    const bequests = new Bequests(db, retracting.import);
    for (let start = 0; start < seqs.length; start += PAGE) {
      bequests.find(seqs.slice(start, start + PAGE));
      yield 0;
    }
    bequests.findRows();
    // Whether a writer is new to a pair depends on what else feeds it, so its rows pass only once all the others are out.
    const forWriters = new Set(bequests.forWriters());
    const others = seqs.filter((seq) => !forWriters.has(seq));
    yield* turns.each(others, (slice) => takeOut(db, retracting, slice, bequests, now));
    yield* turns.repeat((size) => dismissRefusedRows(db, retracting.import, size) === size);
    yield* turns.once(() => {
      takeOut(db, retracting, [...forWriters], bequests, now);
      clearUnderWay(db, retracting.import);
      releaseLease(db, RETRACTION_LEASE.name);
    });
  } catch (error) {
    tryToRelease(db, RETRACTION_LEASE.name);
    throw error;
  }
}

/**
 * Takes out at once those events of a retraction under way that a batch could be matched with. Otherwise its rows would be
 * taken for duplicates, and be lost with them. Call it in the batch's transaction.
 */
export function retractAheadOf(db: Db, { events, refused }: Batch, now: number): void {
  const retracting = retractionUnderWay(db);
  if (!retracting) return;
  const keys = [...events.map(({ row }) => row), ...refused.map(({ about }) => about?.row)].flatMap((key) => key ?? []);
  const identities = events.flatMap(({ identity, data }) => {
    const { checker_version: version } = data as { checker_version?: string };
    return identity ? [identity, ...(version === undefined ? [] : [withVersion(identity, version)])] : [];
  });
  const seqs = [
    ...eventsOfRows(db, keys, retracting.last).map(({ seq }) => seq),
    ...holdersOf(db, identities),
    ...storedCalls(db, events),
  ];
  takeOut(db, retracting, seqs, new Bequests(db, retracting.import), now);
}

/** A row leaves the import and passes to its heir in one transaction, so it is always found by whatever arrives. */
export function takeOut(db: Db, retracting: Retracting, seqs: number[], bequests: Bequests, now: number): void {
  const leaving = new Set<number>();
  for (let next = unretracted(db, retracting, seqs); next.length > 0; ) {
    for (const seq of next) leaving.add(seq);
    // A row that passes on in an earlier reading needs that reading's identity, which another of these events may have.
    const earlier = bequests.find(next).filter(({ seq, reading }) => reading !== seq);
    const needed = earlier.flatMap(({ reading }) => eventAt(db, reading).identity ?? []);
    next = unretracted(db, retracting, holdersOf(db, needed)).filter((seq) => !leaving.has(seq));
  }
  if (leaving.size === 0) return;
  const inOrder = [...leaving].sort((a, b) => a - b);
  projectWithdrawn(db, inOrder);
  bequests.passOn(inOrder, now);
}

function holdersOf(db: Db, identities: string[]): number[] {
  return eventsLike(db, [...new Set(identities.map((identity) => splitIdentity(identity).base))]);
}
