import { and, eq, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { imports, sources } from "@/db/schema/ingest";
import type { Lease } from "@/lib/store/work/lease";
import { releaseLease } from "@/lib/store/work/lease";

export type ImportRow = typeof imports.$inferSelect;
export type ImportVia = ImportRow["via"];
export type RowCounts = Pick<ImportRow, "accepted" | "duplicate" | "skipped" | "refused">;

/** A running import writes far more often than this. */
const LEASE_MS = 120_000;

export function importLease(id: string): Lease {
  return { name: `import:${id}`, lastsMs: LEASE_MS };
}

export function addToSource(
  db: Db,
  name: string,
  counts: RowCounts & { repeatedWithoutId: number },
  lastEvent: number | null,
  now: number,
): void {
  const lastImport = sql`max(last_import, excluded.last_import)`;
  const repeatedWithoutId = sql`repeated_without_id + excluded.repeated_without_id`;
  db.insert(sources)
    .values({ name, ...counts, lastEvent, lastImport: now })
    .onConflictDoUpdate({ target: sources.name, set: { ...SUMS, lastImport, repeatedWithoutId } })
    .run();
}

/** Adds a batch's counts to its import, which then reads as running until `endImport`. */
export function addToImport(db: Db, batch: Omit<typeof imports.$inferInsert, "status" | "heartbeat">): void {
  const running = { status: "running", heartbeat: Date.now(), progress: batch.progress } as const;
  db.insert(imports)
    .values({ ...batch, ...running })
    .onConflictDoUpdate({ target: [imports.id, imports.source], set: { ...SUMS, ...running } })
    .run();
}

export function endImport(db: Db, id: string, status: "done" | "failed", error: string | null): void {
  db.update(imports).set({ status, error }).where(eq(imports.id, id)).run();
  releaseLease(db, importLease(id).name);
}

/** Takes rows that were read again off the count of refused ones, and gives the import the status that it had. */
export function endRetry(db: Db, { id, source, status }: ImportRow, retried: number): void {
  const refused = sql`refused - ${retried}`;
  db.update(sources).set({ refused }).where(eq(sources.name, source)).run();
  db.update(imports)
    .set({ refused, status })
    .where(and(eq(imports.id, id), eq(imports.source, source)))
    .run();
}

/** Takes events off the counts of an import that otherwise stands. */
export function subtractAccepted(db: Db, part: { import: string; source: string; count: number }): void {
  const accepted = sql`accepted - ${part.count}`;
  db.update(sources).set({ accepted }).where(eq(sources.name, part.source)).run();
  db.update(imports)
    .set({ accepted })
    .where(and(eq(imports.id, part.import), eq(imports.source, part.source)))
    .run();
}

const SUMS = {
  accepted: sql`accepted + excluded.accepted`,
  duplicate: sql`duplicate + excluded.duplicate`,
  skipped: sql`skipped + excluded.skipped`,
  refused: sql`refused + excluded.refused`,
  lastEvent: sql`coalesce(max(last_event, excluded.last_event), last_event, excluded.last_event)`,
};
