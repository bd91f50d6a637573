import { randomInt } from "node:crypto";
import { and, eq, sql } from "drizzle-orm";
import type { SQLiteUpdateSetSource } from "drizzle-orm/sqlite-core";
import type { Db } from "@/db/connection";
import { prepared } from "@/db/connection";
import { imports, sources } from "@/db/schema/ingest";
import type { Mapping } from "@/lib/model/config/sources";
import type { Lease } from "@/lib/store/work/lease";
import { releaseLease } from "@/lib/store/work/lease";
import type { PartName } from "./holders";

export type ImportRow = typeof imports.$inferSelect;
export type ImportVia = ImportRow["via"];
export type RowCounts = Pick<ImportRow, "accepted" | "duplicate" | "skipped" | "refused">;

/** A running import writes far more often than this. */
const LEASE_MS = 120_000;

/** It starts with the time, so that each post's import lands on the same pages of the indexes as the one before. */
export function newImportId(): string {
  const digits = (value: number) => value.toString(36).padStart(8, "0").slice(-8);
  return `imp_${digits(Date.now())}${digits(randomInt(36 ** 8))}`;
}

export function importLease(id: string): Lease {
  return { name: `import:${id}`, lastsMs: LEASE_MS };
}

export function addToSource(
  db: Db,
  name: string,
  counts: RowCounts & { repeatedWithoutId: number; configured: string },
  lastEvent: number | null,
  now: number,
): void {
  prepared(
    db,
    `INSERT INTO sources (name, accepted, duplicate, skipped, refused, last_event, last_import, repeated_without_id, configured)
     VALUES (@name, @accepted, @duplicate, @skipped, @refused, @lastEvent, @now, @repeatedWithoutId, @configured)
     ON CONFLICT DO UPDATE SET ${SUMS}, last_import = max(last_import, @now),
       repeated_without_id = repeated_without_id + @repeatedWithoutId, configured = coalesce(configured, @configured)`,
  ).run({ ...counts, name, lastEvent, now });
}

/** Adds a batch's counts to its import. One that is running stays so until `endImport`. */
export function addToImport(db: Db, batch: Omit<typeof imports.$inferInsert, "heartbeat">): void {
  prepared(
    db,
    `INSERT INTO imports (id, source, file, format, via, key, mapping, status, started, heartbeat, progress,
       accepted, duplicate, skipped, refused, corrected, last_event)
     VALUES (@id, @source, @file, @format, @via, @key, @mapping, @status, @started, @heartbeat, @progress,
       @accepted, @duplicate, @skipped, @refused, @corrected, @lastEvent)
     ON CONFLICT DO UPDATE SET ${SUMS}, status = @status, heartbeat = @heartbeat, progress = @progress,
       corrected = corrected + @corrected`,
  ).run({ key: null, corrected: 0, lastEvent: null, ...batch, heartbeat: Date.now() });
}

export function endImport(db: Db, id: string, status: "done" | "failed", error: string | null): void {
  prepared(db, "UPDATE imports SET status = ?, error = ? WHERE id = ?").run(status, error, id);
  releaseLease(db, importLease(id).name);
}

/** Takes rows that are read again off the count of refused ones. */
export function subtractRefused(db: Db, { id, source }: ImportRow, retried: number): void {
  const refused = sql`refused - ${retried}`;
  db.update(sources).set({ refused }).where(eq(sources.name, source)).run();
  updateImport(db, { import: id, source }, { refused });
}

export function updateImport(db: Db, part: PartName, changes: SQLiteUpdateSetSource<typeof imports>): void {
  db.update(imports)
    .set(changes)
    .where(and(eq(imports.id, part.import), eq(imports.source, part.source)))
    .run();
}

/** Counts events as duplicates of an import, or with a negative count as its own, once they have changed hands. */
export function countAsDuplicates(db: Db, part: PartName, count: number): void {
  const counts = { accepted: sql`accepted - ${count}`, duplicate: sql`max(0, duplicate + ${count})` };
  db.update(sources).set(counts).where(eq(sources.name, part.source)).run();
  updateImport(db, part, counts);
}

/** Notes the config's mapping under which a source's stored rows now stand. */
export function setConfigured(db: Db, source: string, mapping: Mapping): void {
  db.update(sources)
    .set({ configured: JSON.stringify(mapping) })
    .where(eq(sources.name, source))
    .run();
}

/** Takes events off the counts of an import that otherwise stands. */
export function subtractAccepted(db: Db, part: PartName & { count: number }): void {
  const accepted = sql`accepted - ${part.count}`;
  db.update(sources).set({ accepted }).where(eq(sources.name, part.source)).run();
  updateImport(db, part, { accepted });
}

const SUMS = `accepted = accepted + @accepted, duplicate = duplicate + @duplicate, skipped = skipped + @skipped,
  refused = refused + @refused, last_event = coalesce(max(last_event, @lastEvent), last_event, @lastEvent)`;
