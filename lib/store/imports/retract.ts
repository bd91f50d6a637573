import { and, eq, gt, gte, lte, min, ne } from "drizzle-orm";
import { type Db, inTransaction } from "@/db/connection";
import { imports } from "@/db/schema/ingest";
import { UserError } from "@/lib/base/errors";
import { retractionEvent } from "@/lib/model/events/ledger";
import type { ImportName } from "@/lib/model/imports";
import { retract } from "@/lib/store/ledger/retract";
import { readEvents } from "@/lib/store/queries/events";
import { ingestInProgress, retractions } from "./imports";
import { dismissRefusedRows } from "./refused-rows";

/** Retracts an import's events, and drops its refused rows with them. Gives the number of events. */
export function retractImport(db: Db, request: Parameters<typeof retract>[1], now: number): number {
  return inTransaction(db, () => {
    if (ingestInProgress(db, now, request.import)) {
      throw new UserError(`Import ${request.import} is still loading. Retract it once it has ended.`, 409);
    }
    dismissRefusedRows(db, request.import);
    return retract(db, request, now);
  });
}

/**
 * The standing imports that may have lost rows with a retracted one. A row belongs to the import that stored it first,
 * and a later one only counts it as a duplicate, without a record of whose it was.
 */
export function importsToReload(db: Db, id: string): ImportName[] {
  const started =
    db
      .select({ at: min(imports.started) })
      .from(imports)
      .where(eq(imports.id, id))
      .get()?.at ?? 0;
  const retracted = retractions(db);
  return db
    .select({ import: imports.id, source: imports.source, file: imports.file })
    .from(imports)
    .where(
      and(
        ne(imports.id, id),
        gt(imports.duplicate, 0),
        gte(imports.heartbeat, started),
        lte(imports.started, retractedAt(db, id)),
      ),
    )
    .orderBy(imports.started)
    .all()
    .filter((later) => !retracted.has(later.import));
}

function retractedAt(db: Db, id: string): number {
  return readEvents(db, retractionEvent).findLast(({ data }) => data.import === id)?.at ?? 0;
}
