import { existsSync, readFileSync } from "node:fs";
import { eq } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { currentConfig, events } from "@/db/schema/events";
import { reassessSends } from "@/lib/audit/reassess";
import { isUserError, messageOf, UserError } from "@/lib/errors";
import { readEvents } from "@/lib/ledger/read";
import { sealedKind } from "@/lib/store/sealed";
import { configEvent } from "./event";
import { parseConfig } from "./parse";
import { type ConfigVersion, recordConfig, versionOf } from "./record";
import { type Config, configSchema } from "./schema";

/** The text of the last config that could be read, so that a restart with a broken one can still raise the alert. */
const lastGoodText = sealedKind<string>("config");

/** Follows the config file: an edit takes effect at the next use, and a broken one leaves the last good one in force. */
export class LiveConfig {
  private loaded?: { text: string; config: Config; version: ConfigVersion };

  constructor(
    private readonly db: Db,
    private readonly file: string,
    private readonly required: boolean,
  ) {}

  current(): { config: Config; problem: string | null } {
    try {
      const { config, version } = this.load(this.read());
      // On every use, since another process may have recorded another config.
      const now = Date.now();
      recordConfig(this.db, version, now, () => reassessSends(this.db, config, now));
      return { config, problem: null };
    } catch (error) {
      if (!isUserError(error)) throw error;
      return { config: this.loaded?.config ?? this.lastGood(), problem: error.message };
    }
  }

  private read(): string {
    if (!this.required && !existsSync(this.file)) return "";
    try {
      return readFileSync(this.file, "utf8");
    } catch (error) {
      throw new UserError(`Cannot read the config ${this.file}: ${messageOf(error)}`);
    }
  }

  private load(text: string) {
    if (this.loaded?.text === text) return this.loaded;
    const { config, settings } = parseConfig(text, this.file);
    if (lastGoodText.get(this.db, "last-good") !== text) lastGoodText.put(this.db, "last-good", text);
    this.loaded = { text, config, version: versionOf(this.db, settings) };
    return this.loaded;
  }

  private lastGood(): Config {
    try {
      return parseConfig(lastGoodText.get(this.db, "last-good") ?? "", this.file).config;
    } catch {
      // It needs an environment variable that this process lacks. The claims at least are in the ledger.
      return recordedConfig(this.db);
    }
  }
}

/** The latest config in the ledger: enough for every figure, but with no transport, channel or address. */
export function recordedConfig(db: Db): Config {
  return configSchema.parse(recordedSettings(db));
}

export function recordedSettings(db: Db): Record<string, unknown> {
  const latest = db.select().from(currentConfig).get();
  const [event] = latest ? readEvents(db, configEvent, { where: eq(events.seq, latest.seq) }) : [];
  return event?.data.settings ?? {};
}
