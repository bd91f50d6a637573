import path from "node:path";
import { z } from "zod";
import { type Db, inTransaction, prepared } from "@/db/connection";
import type { Leaf } from "@/lib/model/events/leaf";
import { PROJECTIONS } from "@/lib/store/projections/features";
import { project } from "@/lib/store/projections/project";
import { leafPages, ledgerSize } from "@/lib/store/queries/events";
import { isRetracting, refuseWhileRetracting } from "@/lib/store/queries/retracting";
import { isServed } from "@/lib/store/work/lease";
import { note } from "@/lib/store/work/notes";
import { mendFromLedger } from "./mend";
import { openScratch } from "./replay";

/**
 * Makes every table of facts what the ledger gives, all or nothing. Gives the number of events. Beside a server the work
 * is done in a scratch database, so that the gate goes on.
 */
export function rebuild(db: Db): number {
  refuseWhileRetracting(db);
  return (isServed(db) ? rebuildBeside(db) : undefined) ?? rebuildInPlace(db);
}

function rebuildBeside(db: Db): number | undefined {
  const { scratch, remove } = openScratch(path.dirname(db.$client.name));
  try {
    return mendFromLedger(db, scratch, projectedTables());
  } finally {
    remove();
  }
}

function rebuildInPlace(db: Db): number {
  return inTransaction(db, () => {
    // The retraction would then find nothing left to pass on to the other imports that hold its rows.
    refuseWhileRetracting(db);
    for (const table of projectedTables()) prepared(db, `DELETE FROM ${table}`).run();
    for (const rows of leafPages(db)) {
      const leaves = rows.map((row): Leaf => JSON.parse(row.leaf));
      project(db, leaves);
    }
    return ledgerSize(db);
  });
}

/** A migration leaves this note where the stored tables follow a rule that has since changed. */
const rebuildOwed = note("rebuild-owed", z.boolean());

export function rebuildIfOwed(db: Db): void {
  if (!rebuildOwed.get(db) || isRetracting(db)) return;
  inTransaction(db, () => {
    if (rebuildOwed.get(db)) rebuildInPlace(db);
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
