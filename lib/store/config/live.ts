import { z } from "zod";
import { type Db, inTransaction } from "@/db/connection";
import { isUserError, UserError } from "@/lib/base/errors";
import type { ParsedConfig } from "@/lib/model/config/parse";
import { parseConfig } from "@/lib/model/config/parse";
import type { Config } from "@/lib/model/config/schema";
import { currentVersion, recordedConfig, recordedSettings } from "@/lib/store/queries/config";
import { sealedKind } from "@/lib/store/work/sealed";
import {
  type ConfigLocation,
  configText,
  fileInForce,
  isFileInForce,
  putFileInForce,
  saysNoSettings,
  textOrNone,
} from "./files";
import { reassessSends } from "./reassess-sends";
import { isRecorded, recordConfig, versionOf } from "./record";

/** The text of the last config that could be read, so that a restart with a broken one can still raise the alert. */
const lastGoodText = sealedKind("config", z.string());

interface Loaded extends ParsedConfig {
  text: string;
  /** The number of the config event that was in force once this process had recorded this text. */
  recordedAs?: number;
}

interface State {
  file: string;
  config: Config;
  problem: string | null;
  isAbsent: boolean;
  /** The file's content, where it can be put in force. */
  loaded?: Loaded;
}

/**
 * The config in force. A store has one, whichever process asks, and a file that is broken, missing or empty leaves the
 * recorded one in force. A process puts the file that it names in force when it starts and when that file is edited.
 * Otherwise it reads the store's, so two processes never take turns at recording theirs.
 */
export class LiveConfig {
  private loaded?: Loaded;
  private state?: State;
  /** The named file's text when this process last put it in force. */
  private namedText?: string;

  constructor(
    private readonly db: Db,
    private readonly location: ConfigLocation,
  ) {}

  /** As of the last `sync`. Before the first, as the file stands. It writes nothing. */
  current(): State {
    this.state ??= this.read();
    return this.state;
  }

  /** Reads the file again, and records it unless the ledger has it already. */
  sync(now: number): void {
    const { db, location } = this;
    const state = this.read();
    const { loaded, file } = state;
    if (loaded && this.isUnrecorded(loaded, file)) {
      inTransaction(db, () => {
        lastGoodText.put(db, "last-good", loaded.text);
        putFileInForce(db, location.dir, file);
        recordConfig(db, versionOf(db, loaded.settings), now, () => reassessSends(db, loaded.config, now));
      });
      loaded.recordedAs = undefined;
    }
    if (loaded) {
      const inForce = currentVersion(db)?.seq ?? 0;
      loaded.recordedAs ??= inForce;
      if (file === location.file) this.namedText = loaded.text;
      if (loaded.recordedAs !== inForce) state.config = this.countedAsRecorded(loaded.config);
    }
    this.state = state;
  }

  /** The days and the panels' rulings are counted under the recorded config, so an edit is recorded and rolled back. */
  async preview<Result>(now: number, read: () => Promise<Result>): Promise<Result> {
    const { loaded } = this.current();
    if (!loaded || isRecorded(this.db, loaded.settings)) return read();
    const sqlite = this.db.$client;
    sqlite.exec("BEGIN IMMEDIATE");
    try {
      this.sync(now);
      return await read();
    } finally {
      if (sqlite.inTransaction) sqlite.exec("ROLLBACK");
      this.loaded = this.state = this.namedText = undefined;
    }
  }

  private isUnrecorded({ text, settings, recordedAs }: Loaded, file: string): boolean {
    const { db } = this;
    if (!isFileInForce(db, this.location.dir, file) || (lastGoodText.get(db, "last-good") ?? "") !== text) return true;
    return recordedAs === undefined && !isRecorded(db, settings);
  }

  /** Another process recorded the same text, under other environment variables. The tables follow that version. */
  private countedAsRecorded(own: Config): Config {
    const { timezone, parties, panels } = recordedConfig(this.db);
    return { ...own, timezone, parties, panels };
  }

  private read(): State {
    const stores = fileInForce(this.db, this.location.dir);
    const file = this.claimsNamedFile() ? this.location.file : stores;
    const standing = (problem: string, isAbsent: boolean) => ({ file, config: this.lastGood(), problem, isAbsent });
    try {
      const found = configText(file);
      const isNamed = this.location.isNamed && file === this.location.file;
      const isMistyped = found === undefined && isNamed && (file !== stores || !this.hasRecordedSettings());
      if (isMistyped) throw new UserError(`Cannot read the config ${file}: there is no such file.`);
      const text = found ?? "";
      const loaded = this.loaded?.text === text ? this.loaded : { text, ...parseConfig(text, file) };
      if (Object.keys(loaded.settings).length === 0 && !saysNoSettings(text) && this.hasRecordedSettings()) {
        const what = found === undefined ? "is missing" : "holds no settings";
        const remedy = "Put it back, or name it with --config. To clear every setting, write {} in it.";
        return standing(`The config ${file} ${what}, so the recorded one stays in force. ${remedy}`, true);
      }
      this.loaded = loaded;
      return { file, config: loaded.config, problem: null, isAbsent: false, loaded };
    } catch (error) {
      if (!isUserError(error)) throw error;
      return standing(error.message, false);
    }
  }

  private claimsNamedFile(): boolean {
    const { isNamed, file } = this.location;
    return isNamed && (this.namedText === undefined || textOrNone(file) !== this.namedText);
  }

  private hasRecordedSettings(): boolean {
    return Object.keys(recordedSettings(this.db)).length > 0;
  }

  private lastGood(): Config {
    const text = lastGoodText.get(this.db, "last-good");
    if (text === undefined) return recordedConfig(this.db);
    try {
      if (this.loaded?.text !== text) this.loaded = { text, ...parseConfig(text, this.location.file) };
      return this.countedAsRecorded(this.loaded.config);
    } catch {
      // It needs an environment variable that this process lacks. The claims at least are in the ledger.
      return recordedConfig(this.db);
    }
  }
}
