import { and, count, desc, eq, gte, inArray, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { imports } from "@/db/schema/ingest";
import { groupBy, sumOf } from "@/lib/base/collections";
import { UserError } from "@/lib/base/errors";
import { retractionEvent } from "@/lib/model/events/ledger";
import type { ImportView } from "@/lib/model/imports";
import { readEvents } from "@/lib/store/queries/events";
import { isRetracting } from "@/lib/store/queries/retracting";
import { isLeased } from "@/lib/store/work/lease";
import type { ImportRow } from "./progress";
import { importLease } from "./progress";
import { countRefusedRows } from "./refused-rows";

/** Whether a file is half loaded or half retracted, so that its figures should not be judged yet. A killed import does not count. */
export function ingestInProgress(db: Db, now: number, id?: string): boolean {
  if (id === undefined && isRetracting(db)) return true;
  const running = db.select().from(imports).where(sql`${imports.status} = 'running'`).all();
  return running.some((part) => (id ?? part.id) === part.id && isAlive(db, part.id, now));
}

export function partsOfImport(db: Db, id: string): ImportRow[] {
  return db.select().from(imports).where(eq(imports.id, id)).all();
}

/** A source's parts of the imports that are not retracted, oldest first. */
export function standingImportsOf(db: Db, source: string): ImportRow[] {
  const retracted = retractions(db);
  const parts = db.select().from(imports).where(eq(imports.source, source)).orderBy(imports.started, sql`rowid`).all();
  return parts.filter(({ id }) => !retracted.has(id));
}

/** The latest import of a followed source that began at `since` or later. */
export function lastFollowedImport(db: Db, source: string, since: number): string | undefined {
  const followed = and(eq(imports.source, source), gte(imports.started, since), eq(imports.via, "follow"));
  return db.select({ id: imports.id }).from(imports).where(followed).orderBy(desc(imports.started)).get()?.id;
}

/** The identities of a source's standing events of one instant. */
export function identitiesAt(db: Db, source: string, at: number): string[] {
  const identities = query<string>(
    db,
    `SELECT l.leaf ->> 'identity' FROM origins o
     CROSS JOIN events e INDEXED BY events_by_origin ON e.origin = o.id AND e.at = @at CROSS JOIN ledger l USING (seq)
     WHERE o.import IN (SELECT id FROM imports WHERE source = @source) AND o.source = @source AND NOT e.retracted`,
  );
  return identities.pluck().all({ at, source });
}

/** Newest first. `total` counts an import once for each of its sources. */
export function listImports(db: Db, page: { source?: string; limit: number; offset?: number }, now: number) {
  const ofSource = page.source === undefined ? undefined : eq(imports.source, page.source);
  const newest = db.select({ id: imports.id }).from(imports).where(ofSource).orderBy(desc(imports.started));
  const ids = newest.limit(page.limit).offset(page.offset ?? 0);
  return {
    imports: importViews(db, inArray(imports.id, ids), now),
    total: db.select({ total: count() }).from(imports).where(ofSource).get()?.total ?? 0,
  };
}

export function importById(db: Db, id: string, now: number): ImportView | undefined {
  return importViews(db, eq(imports.id, id), now)[0];
}

export function findImport(db: Db, id: string, now: number): ImportView {
  const found = importById(db, id, now);
  if (!found) throw new UserError(`There is no import "${id}".`, 404);
  return found;
}

/** The reason for each retracted import. */
export function retractions(db: Db): Map<string, string> {
  return new Map(readEvents(db, retractionEvent).map(({ data, text }) => [data.import, text?.reason ?? ""]));
}

function importViews(db: Db, which: SQL, now: number): ImportView[] {
  const parts = db.select().from(imports).where(which).orderBy(desc(imports.started)).all();
  const retracted = retractions(db);
  return [...groupBy(parts, (part) => part.id)].map(([id, same]) => {
    const latest = same[0] as ImportRow;
    const total = (kind: "accepted" | "duplicate" | "skipped" | "refused" | "corrected") =>
      sumOf(same, (part) => part[kind]);
    const isInterrupted = latest.status === "running" && !isAlive(db, id, now);
    return {
      id,
      sources: same.map((part) => part.source).reverse(),
      file: latest.file,
      format: latest.format,
      via: latest.via,
      key: latest.key,
      started: new Date(same.at(-1)?.started ?? latest.started).toISOString(),
      status: retracted.has(id) ? "retracted" : isInterrupted ? "interrupted" : latest.status,
      note: retracted.get(id) ?? latest.error,
      progress: latest.progress,
      accepted: total("accepted"),
      duplicate: total("duplicate"),
      skipped: total("skipped"),
      refused: total("refused"),
      corrected: total("corrected"),
      waiting: countRefusedRows(db, id),
    };
  });
}

function isAlive(db: Db, id: string, now: number): boolean {
  return isLeased(db, importLease(id).name, now);
}
