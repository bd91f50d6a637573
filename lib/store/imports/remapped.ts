import { isDeepStrictEqual } from "node:util";
import { and, eq, gt, inArray, lte, ne } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { imports } from "@/db/schema/ingest";
import { type Mapping, mergeMappings } from "@/lib/model/config/sources";
import { retractions } from "./imports";
import type { ImportRow } from "./progress";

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

/** The standing imports that stored rows from a file of the same name and source before this one. */
function earlierLoads(db: Db, id: string, isWanted: (part: ImportRow, earlier: ImportRow) => boolean): string[] {
  const retracted = retractions(db);
  if (retracted.has(id)) return [];
  const ofFile = inArray(imports.via, ["command", "upload", "library"]);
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
