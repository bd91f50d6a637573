import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { type Db, inTransaction } from "@/db/connection";
import { currentConfig, daily, dailyMarks, events, identities, origins, streams } from "@/db/schema/events";
import type { Leaf } from "./leaf";
import { project } from "./project";
import { PROJECTIONS } from "./projections";
import { ledgerPages, ledgerSize } from "./read";

/** Makes every table of facts again from the ledger, all or nothing. Gives the number of events. */
export function rebuild(db: Db): number {
  return inTransaction(db, () => {
    for (const table of projectedTables()) db.delete(table).run();
    for (const rows of ledgerPages(db)) {
      const leaves = rows.map((row): Leaf => JSON.parse(row.leaf));
      project(db, leaves);
    }
    return ledgerSize(db);
  });
}

export function projectedTables(): SQLiteTable[] {
  const core = [events, identities, origins, streams, daily, dailyMarks, currentConfig];
  return [...core, ...PROJECTIONS.flatMap((projection) => projection.tables)];
}
