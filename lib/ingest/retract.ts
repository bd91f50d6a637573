import { type Db, inTransaction } from "@/db/connection";
import { UserError } from "@/lib/errors";
import { retract } from "@/lib/ledger/retract";
import { ingestInProgress } from "./imports";
import { dismissRefusedRows } from "./refused";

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
