import { type Db, prepared } from "@/db/connection";

/** The part of a config that versions are read from, as written or as parsed. */
export interface Versioned {
  parties?: Record<string, { version?: string | number }>;
  panels?: Record<string, { seats: (string | number)[] }>;
}

/** A checker's declared version, or the empty string. A panel's changes with any of its seats'. */
export function declaredVersion({ parties = {}, panels = {} }: Versioned, checker: string): string {
  const own = (name: string) => String((Object.hasOwn(parties, name) ? parties[name]?.version : null) ?? "").trim();
  const seats = (Object.hasOwn(panels, checker) ? panels[checker]?.seats : null) ?? [];
  const ofSeats = seats.map(String).flatMap((seat) => (own(seat) ? `${seat} ${own(seat)}` : []));
  return [own(checker), ...ofSeats.sort()].filter(Boolean).join(", ");
}

/** The version last recorded before `end`, with when it was. Undefined where none was. */
export function recordedVersion(db: Db, checker: string, end = Number.MAX_SAFE_INTEGER) {
  return prepared<{ version: string; at: number }>(
    db,
    "SELECT version, at FROM checker_versions WHERE checker = ? AND at < ? ORDER BY seq DESC LIMIT 1",
  ).get(checker, end);
}

export function projectVersions(db: Db, seq: number, at: number, settings: Versioned): void {
  const known = prepared<string>(db, "SELECT DISTINCT checker FROM checker_versions").pluck().all();
  const named = [...Object.keys(settings.parties ?? {}), ...Object.keys(settings.panels ?? {})];
  for (const checker of new Set([...known, ...named])) {
    const version = declaredVersion(settings, checker);
    if (version === (recordedVersion(db, checker)?.version ?? "")) continue;
    prepared(db, "INSERT INTO checker_versions (checker, seq, at, version) VALUES (?, ?, ?, ?)").run(
      checker,
      seq,
      at,
      version,
    );
  }
}
