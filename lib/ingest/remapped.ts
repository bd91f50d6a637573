import { isDeepStrictEqual } from "node:util";
import { and, eq, gt, inArray, lte, ne } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { imports } from "@/db/schema/ingest";
import { retractions } from "./imports";
import { mergeMappings } from "./settings";

/**
 * The earlier imports that this one may have doubled. A row is known by its fields as mapped, so the same file under
 * another mapping is new rows. A mapping that only mends refused rows finds the earlier ones already stored.
 */
export function remappedImports(db: Db, id: string): string[] {
  const loadedFile = and(inArray(imports.via, ["command", "upload", "library"]), gt(imports.accepted, 0));
  const parts = db
    .select()
    .from(imports)
    .where(and(eq(imports.id, id), loadedFile))
    .all();
  const retracted = retractions(db);
  if (retracted.has(id)) return [];
  const earlier = parts.flatMap(({ source, file, started, mapping, duplicate }) => {
    const sameFile = and(eq(imports.source, source), eq(imports.file, file), loadedFile);
    return db
      .select()
      .from(imports)
      .where(and(sameFile, ne(imports.id, id), lte(imports.started, started), gt(imports.accepted, duplicate)))
      .all()
      .filter((other) => !retracted.has(other.id) && !isSameMapping(other.mapping, mapping));
  });
  return [...new Set(earlier.map((other) => other.id))];
}

function isSameMapping(a: string, b: string): boolean {
  return isDeepStrictEqual(mergeMappings({}, JSON.parse(a)), mergeMappings({}, JSON.parse(b)));
}
