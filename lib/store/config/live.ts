import { existsSync, readFileSync } from "node:fs";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { isUserError, messageOf, UserError } from "@/lib/base/errors";
import type { ParsedConfig } from "@/lib/model/config/parse";
import { parseConfig } from "@/lib/model/config/parse";
import type { Config } from "@/lib/model/config/schema";
import { recordedConfig } from "@/lib/store/queries/config";
import { sealedKind } from "@/lib/store/work/sealed";
import { reassessSends } from "./reassess-sends";
import type { ConfigVersion } from "./record";
import { recordConfig, versionOf } from "./record";

/** The text of the last config that could be read, so that a restart with a broken one can still raise the alert. */
const lastGoodText = sealedKind("config", z.string());

interface Loaded extends ParsedConfig {
  text: string;
  /** Worked out when it is first recorded, since that can make the store's secret. */
  version?: ConfigVersion;
}

/** The config in force. A broken edit of the file leaves the last good one in force. */
export class LiveConfig {
  private loaded?: Loaded;
  private state?: { config: Config; problem: string | null };

  constructor(
    private readonly db: Db,
    private readonly file: string,
    private readonly required: boolean,
  ) {}

  /** As of the last `sync`. Before the first, as the file stands. It writes nothing. */
  current(): { config: Config; problem: string | null } {
    this.state ??= this.read();
    return this.state;
  }

  /** Reads the file again, and records it unless the ledger has it already. Another process may have recorded another. */
  sync(now: number): void {
    const { db } = this;
    const state = this.read();
    const { loaded } = this;
    if (loaded && state.problem === null) {
      if (!loaded.version && lastGoodText.get(db, "last-good") !== loaded.text)
        lastGoodText.put(db, "last-good", loaded.text);
      loaded.version ??= versionOf(db, loaded.settings);
      recordConfig(db, loaded.version, now, () => reassessSends(db, loaded.config, now));
    }
    this.state = state;
  }

  private read(): { config: Config; problem: string | null } {
    try {
      const text = this.fileText();
      if (this.loaded?.text !== text) this.loaded = { text, ...parseConfig(text, this.file) };
      return { config: this.loaded.config, problem: null };
    } catch (error) {
      if (!isUserError(error)) throw error;
      return { config: this.loaded?.config ?? this.lastGood(), problem: error.message };
    }
  }

  private fileText(): string {
    if (!this.required && !existsSync(this.file)) return "";
    try {
      return readFileSync(this.file, "utf8");
    } catch (error) {
      throw new UserError(`Cannot read the config ${this.file}: ${messageOf(error)}`);
    }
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
