import { z } from "zod";
import { type Db, inTransaction, prepared } from "@/db/connection";
import type { Leaf } from "@/lib/model/events/leaf";
import { PROJECTIONS } from "@/lib/store/projections/features";
import { project } from "@/lib/store/projections/project";
import { ledgerPages, ledgerSize } from "@/lib/store/queries/events";
import { note } from "@/lib/store/work/notes";

/** Makes every table of facts again from the ledger, all or nothing. Gives the number of events. */
export function rebuild(db: Db): number {
  return inTransaction(db, () => {
    for (const table of projectedTables()) prepared(db, `DELETE FROM ${table}`).run();
    for (const rows of ledgerPages(db)) {
      const leaves = rows.map((row): Leaf => JSON.parse(row.leaf));
      project(db, leaves);
    }
    return ledgerSize(db);
  });
}

/** A migration leaves this note where the stored tables follow a rule that has since changed. */
const rebuildOwed = note("rebuild-owed", z.boolean());

export function rebuildIfOwed(db: Db): void {
  if (!rebuildOwed.get(db)) return;
  inTransaction(db, () => {
    if (rebuildOwed.get(db)) rebuild(db);
    rebuildOwed.set(db, false);
  });
}

export function projectedTables(): string[] {
  const core = [
    "events",
    "identities",
    "origins",
    "streams",
    "stream_sources",
    "daily",
    "daily_marks",
    "current_config",
  ];
  return [...core, ...PROJECTIONS.flatMap((projection) => projection.tables)];
}
