import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { type Config, configSchema } from "@/lib/model/config/schema";
import { configEvent } from "@/lib/model/events/config";
import { readEvents } from "./events";

/** Every recorded version of the config, in the ledger's order, which a clock set back cannot disturb. */
export function configVersions(db: Db) {
  return readEvents(db, configEvent).sort((a, b) => a.seq - b.seq);
}

/** The config that was in force just before an instant, less its private settings. Undefined before the first. */
export function configBefore(db: Db, at: number): Config | undefined {
  const [version] = readEvents(db, configEvent, { end: at, newestFirst: true, limit: 1 });
  return version && configSchema.parse(version.data.settings);
}

/** The latest config in the ledger: enough for every figure, but with no transport, channel or address. */
export function recordedConfig(db: Db): Config {
  return configSchema.parse(recordedSettings(db));
}

export function recordedSettings(db: Db): Record<string, unknown> {
  const latest = currentVersion(db);
  const [event] = latest ? readEvents(db, configEvent, { seq: latest.seq }) : [];
  return event?.data.settings ?? {};
}

/** The zone that the rollups' days are in: that of the latest config in the ledger. */
export function rollupZone(db: Db): string {
  return currentVersion(db)?.timezone ?? "UTC";
}

/** The latest config in the ledger. Undefined in a store that has never had any settings. */
export function currentVersion(db: Db) {
  return query<{ seq: number; digest: string; timezone: string }>(db, "SELECT * FROM current_config").get();
}

/** The hash of that version's leaf. */
export function currentVersionHash(db: Db): string | undefined {
  return query<{ hash: string }>(db, "SELECT hex(hash) AS hash FROM current_config JOIN ledger USING (seq)").get()
    ?.hash;
}

/** The version last recorded before `end`, with when it was. Undefined where none was. */
export function recordedVersion(db: Db, checker: string, end = Number.MAX_SAFE_INTEGER) {
  return query<{ version: string; at: number }>(
    db,
    "SELECT version, at FROM checker_versions WHERE checker = ? AND at < ? ORDER BY seq DESC LIMIT 1",
  ).get(checker, end);
}
