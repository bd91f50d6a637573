import { hostname } from "node:os";
import { count, desc, eq, inArray, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { imports, refusedRows } from "@/db/schema/ingest";
import { groupBy, sumOf } from "@/lib/collections";
import { UserError } from "@/lib/errors";
import { retractionEvent } from "@/lib/ledger/events";
import { readEvents } from "@/lib/ledger/read";
import type { ImportView } from "./views";

type ImportRow = typeof imports.$inferSelect;

/** A running import writes far more often than this. */
const HEARTBEAT_LAPSE_MS = 120_000;

/** Whether a file is half loaded, so that its figures should not be judged yet. A killed import does not count. */
export function ingestInProgress(db: Db, now: number, id?: string): boolean {
  const running = db.select().from(imports).where(sql`${imports.status} = 'running'`).all();
  return running.some((part) => (id ?? part.id) === part.id && isAlive(part, now));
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
    const total = (kind: "accepted" | "duplicate" | "skipped" | "refused") => sumOf(same, (part) => part[kind]);
    const isInterrupted = latest.status === "running" && !same.some((part) => isAlive(part, now));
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
      waiting: db.select({ rows: count() }).from(refusedRows).where(eq(refusedRows.import, id)).get()?.rows ?? 0,
    };
  });
}

function isAlive({ host, pid, heartbeat }: ImportRow, now: number): boolean {
  if (now - heartbeat > HEARTBEAT_LAPSE_MS) return false;
  try {
    // Signal 0 sends nothing: it asks whether the process exists.
    return host !== hostname() || process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
