import type { Db } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { ingestInProgress } from "@/lib/store/imports/imports";
import { countRefusedRows, dismissRefusedRows } from "@/lib/store/imports/refused-rows";
import { type LongWrite, runBlocking, WriteTurns } from "@/lib/store/imports/write-turns";
import type { Job } from "@/lib/store/job";
import {
  clearUnderWay,
  countPassedOn,
  type Extent,
  extentOf,
  type RetractionRequest,
  retract,
  setUnderWay,
  unretracted,
} from "@/lib/store/ledger/retract";
import { ledgerSize } from "@/lib/store/queries/events";
import { isRetracting } from "@/lib/store/queries/retracting";
import { holdLease } from "@/lib/store/work/lease";
import { Bequests } from "./load/bequests";
import { afterRetraction, carryOut, finishRetraction, RETRACTION_LEASE, takeOut } from "./load/retracting";

export interface Retracted {
  /** The events that the import had stored. */
  retracted: number;
  /** Those of them whose rows still count, since another import holds them too. */
  kept: number;
}

/** An import of up to this many rows is retracted in one transaction. */
const AT_ONCE = 200;

/** Retracts an import's events, and drops its refused rows. A row that another import also holds passes to that one. */
export function retractImport(db: Db, request: RetractionRequest, now: number): Retracted {
  return runBlocking(retractInTurns(db, request, now));
}

/** The retraction goes on the record first, so a crash leaves it to be finished and never to be undone. */
export function* retractInTurns(db: Db, request: RetractionRequest, now: number): LongWrite<Retracted> {
  for (;;) {
    yield* finishRetraction(db, now);
    const counted = extentOf(db, request.import);
    const begun = yield* new WriteTurns(db).once(() => (isRetracting(db) ? null : begin(db, request, counted, now)));
    if (!begun) continue;
    if (!begun.isDone) yield* carryOut(db, begun.extent, now);
    return { retracted: begun.extent.count, kept: countPassedOn(db, begun.extent) };
  }
}

/** For a retraction whose process died. */
export const retractionJob: Job = {
  name: "retraction",
  everyMs: 5000,
  run: ({ db }, _now, stopping) => afterRetraction(db, stopping),
};

function begin(db: Db, request: RetractionRequest, counted: Extent, now: number) {
  if (ingestInProgress(db, now, request.import)) {
    throw new UserError(`Import ${request.import} is still loading. Retract it once it has ended.`, 409);
  }
  const extent = { ...extentOf(db, request.import, counted), size: ledgerSize(db) };
  setUnderWay(db, extent);
  retract(db, request, now, extent);
  const isDone = extent.count + countRefusedRows(db, request.import) <= AT_ONCE;
  if (isDone) {
    takeOut(db, extent, unretracted(db, extent), new Bequests(db, request.import), now);
    dismissRefusedRows(db, request.import);
    clearUnderWay(db, request.import);
  } else holdLease(db, RETRACTION_LEASE, Date.now());
  return { extent, isDone };
}
