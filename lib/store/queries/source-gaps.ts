import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import type { SourceGap } from "@/lib/model/report";

const NOT_RETRACTED = `id NOT IN (
  SELECT leaf ->> '$.data.import' FROM events INDEXED BY events_by_type JOIN ledger USING (seq) WHERE type = 'retraction')`;

/** The imports that have stored part of a file, which has not been loaded to its end since. Some may still be running. */
export function unfinishedImports(db: Db): { id: string; source: string; file: string }[] {
  return query<{ id: string; source: string; file: string }>(
    db,
    `SELECT id, source, file FROM imports i INDEXED BY imports_unfinished
     WHERE status <> 'done' AND (status = 'running' OR accepted > 0) AND ${NOT_RETRACTED} AND NOT EXISTS (
       SELECT 1 FROM imports later INDEXED BY imports_by_source
       WHERE later.source = i.source AND later.started >= i.started AND later.file = i.file AND later.status = 'done')
     ORDER BY source, started`,
  ).all();
}

/**
 * The sources whose rows are not all in the ledger. This is the one thing in a report that the ledger cannot show, so a
 * bundle records it.
 */
export function sourceGaps(db: Db): SourceGap[] {
  const unfinished = new Set(unfinishedImports(db).map(({ source }) => source));
  const refused = query<string>(db, "SELECT DISTINCT source FROM refused_rows ORDER BY source").pluck().all();
  return [
    ...[...unfinished].map((source) => ({ source, cause: "unfinished_import" as const })),
    ...refused.map((source) => ({ source, cause: "refused_rows" as const })),
  ];
}

export function streamsFedBy(db: Db, source: string): Set<number> {
  return new Set(query<number>(db, "SELECT stream FROM stream_sources WHERE source = ?").pluck().all(source));
}
