import type { Db } from "@/db/connection";
import { readEvents } from "@/lib/ledger/read";
import { configEvent } from "./event";
import { type Config, configSchema } from "./schema";

/** Every recorded version of the config, in the ledger's order, which a clock set back cannot disturb. */
export function configVersions(db: Db) {
  return readEvents(db, configEvent).sort((a, b) => a.seq - b.seq);
}

/** The config that was in force just before an instant, less its private settings. Undefined before the first. */
export function configBefore(db: Db, at: number): Config | undefined {
  const [version] = readEvents(db, configEvent, { end: at, newestFirst: true, limit: 1 });
  return version && configSchema.parse(version.data.settings);
}
