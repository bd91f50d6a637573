import { isDeepStrictEqual } from "node:util";
import { and, eq, gt, inArray, lte, ne } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { imports } from "@/db/schema/ingest";
import { type Mapping, mergeMappings } from "@/lib/model/config/sources";
import type { NewEvent } from "@/lib/model/events/leaf";
import type { RowText } from "@/lib/model/events/verdicts";
import { storedIdentities } from "@/lib/store/ledger/append";
import { decodeEvent } from "@/lib/store/queries/events";
import { retractions } from "./imports";
import type { ImportRow } from "./progress";

const ofFile = inArray(imports.via, ["command", "upload", "library"]);

/**
 * The earlier imports that this one may have doubled. A row is known by its fields as mapped, so the same file under
 * another mapping is new rows. A mapping that only mends refused rows finds the earlier ones already stored, and a
 * sheet that is read once for its verdicts and once for its labels doubles nothing.
 */
export function remappedImports(db: Db, id: string): string[] {
  return earlierLoads(db, id, (part, earlier) => {
    if (part.accepted === 0 || earlier.accepted <= part.duplicate) return false;
    if (isDeepStrictEqual(mappingOf(part), mappingOf(earlier))) return false;
    const types = typesIn(db, part);
    return typesIn(db, earlier).some((type) => types.includes(type));
  });
}

/** The earlier imports whose rows keep times that this one would have changed, since a row is known without them. */
export function retimedImports(db: Db, id: string, defaultZone: string): string[] {
  return earlierLoads(db, id, (part, earlier) => {
    if (part.duplicate === 0) return false;
    const [now, then] = [mappingOf(part), mappingOf(earlier)];
    // Without `at`, one of the two refused its undated rows.
    const isRedated = now.at !== undefined && then.at !== undefined && now.at !== then.at;
    return isRedated || (now.timezone ?? defaultZone) !== (then.timezone ?? defaultZone);
  });
}

/** The standing imports that stored rows from a file of this name and source. */
export function standingLoadsOf(db: Db, { source, file }: { source: string; file: string }): string[] {
  const retracted = retractions(db);
  const sameFile = and(eq(imports.source, source), eq(imports.file, file), ofFile, gt(imports.accepted, 0));
  const loads = db.select({ id: imports.id }).from(imports).where(sameFile).all();
  return loads.map(({ id }) => id).filter((id) => !retracted.has(id));
}

/**
 * An import that stored the very line of one of these events as another event about the same pair or gate. A sheet
 * that is loaded once for each of its checkers doubles nothing.
 */
export function importLoadedOtherwise(db: Db, part: { source: string; file: string }, events: NewEvent[]) {
  const offered = new Set(events.map(({ identity }) => identity));
  const stored = storedIdentities(db, events);
  const fresh = events.filter(({ identity = "" }) => !stored.has(identity));
  const freshLines = new Set(fresh.map(lineOf));
  const storedAt = query<{ leaf: string; text: string | null }>(
    db,
    `SELECT leaf, text FROM origins o CROSS JOIN events e INDEXED BY events_by_origin ON e.origin = o.id AND e.at = ?
     CROSS JOIN ledger USING (seq) WHERE o.import = ? AND o.source = ? LIMIT 1000`,
  );
  const instants = [...new Set(fresh.map(({ at }) => at))];
  return standingLoadsOf(db, part).find((id) =>
    instants
      .flatMap((at) => storedAt.all(at, id, part.source).map((row) => decodeEvent<object, object>(row)))
      .some(
        (event) => (event.text as RowText | null)?.raw && !offered.has(event.identity) && freshLines.has(lineOf(event)),
      ),
  );
}

function lineOf({
  type,
  line,
  data,
  text,
}: Pick<NewEvent, "type" | "line" | "data"> & { text?: object | null }): string {
  const { maker, checker, gate } = data as Record<string, unknown>;
  const { raw } = (text ?? {}) as RowText;
  return JSON.stringify([type, line, maker, checker, gate, raw]);
}

/** The standing imports that stored rows from a file of the same name and source before this one. */
function earlierLoads(db: Db, id: string, isWanted: (part: ImportRow, earlier: ImportRow) => boolean): string[] {
  const retracted = retractions(db);
  if (retracted.has(id)) return [];
  const parts = db
    .select()
    .from(imports)
    .where(and(eq(imports.id, id), ofFile))
    .all();
  const found = parts.flatMap((part) => {
    const sameFile = and(eq(imports.source, part.source), eq(imports.file, part.file), ofFile);
    return db
      .select()
      .from(imports)
      .where(and(sameFile, ne(imports.id, id), lte(imports.started, part.started), gt(imports.accepted, 0)))
      .all()
      .filter((earlier) => !retracted.has(earlier.id) && isWanted(part, earlier));
  });
  return [...new Set(found.map((earlier) => earlier.id))];
}

function mappingOf({ mapping }: ImportRow): Mapping {
  return mergeMappings({}, JSON.parse(mapping));
}

function typesIn(db: Db, { id, source }: ImportRow): string[] {
  const types =
    "SELECT DISTINCT type FROM events WHERE origin IN (SELECT id FROM origins WHERE import = ? AND source = ?)";
  return query<string>(db, types).pluck().all(id, source);
}
