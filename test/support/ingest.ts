import { imports } from "@/db/schema/ingest";
import { bytesInput } from "@/lib/services/ingest/input/input";
import { type IngestOptions, ingest } from "@/lib/services/ingest/load/ingest";
import { importLease } from "@/lib/store/imports/progress";
import { decodeEvent } from "@/lib/store/queries/events";
import type { Store } from "@/lib/store/store";
import { holdLease } from "@/lib/store/work/lease";

export function load(store: Store, content: string | Buffer, options: IngestOptions = {}, name = "log") {
  return ingest(store, [bytesInput(name, Buffer.from(content))], options);
}

export function jsonLines(rows: object[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

/** The ingested events that stand, in the order in which they were stored. */
export function ingested({ db }: Store) {
  const query =
    "SELECT leaf, text FROM ledger JOIN events USING (seq) WHERE NOT retracted AND leaf ->> 'identity' NOTNULL";
  return db.$client
    .prepare<[], { leaf: string; text: string | null }>(`${query} ORDER BY seq`)
    .all()
    .map((row) => decodeEvent<Record<string, unknown>, Record<string, unknown>>(row));
}

/** Makes every import read as this process's, under way or ended. */
export function setImportStatus({ db }: Store, status: "running" | "done"): void {
  for (const { id } of db.update(imports).set({ status }).returning().all()) holdLease(db, importLease(id), Date.now());
}
