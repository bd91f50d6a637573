import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { messageOf, UserError } from "@/lib/base/errors";
import { replaceFile } from "@/lib/base/replace-file";
import { notStoreFile } from "@/lib/store/work/store-files";
import { fieldsOf } from "./hook-answer";

/** Where Claude Code keeps a user's settings and transcripts. */
export function claudeFolder(): string {
  return path.resolve(process.env.CLAUDE_CONFIG_DIR || path.join(homedir(), ".claude"));
}

export function userSettingsFile(): string {
  return path.join(claudeFolder(), "settings.json");
}

/** Where Claude Code keeps a user's MCP servers, among its own state. It does not read them from settings.json. */
export function userStateFile(): string {
  return path.resolve(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json");
}

/** A project's settings.json is committed, and so are a user's own where they are kept in a repository of dotfiles. */
export function mayHoldKey(file: string): boolean {
  if (path.basename(target(file)) === "settings.local.json") return true;
  const folders = [path.dirname(file), path.dirname(path.dirname(file))];
  const isTracked = folders.some((folder) => existsSync(path.join(folder, ".git")));
  return file === userSettingsFile() && !isTracked && !isLinked(file);
}

/** A missing or empty file holds no settings. */
export function readSettings(file: string): Record<string, unknown> {
  const text = existsSync(file)
    ? new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(notStoreFile(file)))
    : "";
  try {
    const settings = fieldsOf(JSON.parse(text.trim() || "{}"));
    if (settings) return settings;
  } catch (error) {
    throw new UserError(`It is not valid JSON (${messageOf(error)}).`);
  }
  throw new UserError("It is not a JSON object.");
}

/** In one step, since Claude Code reloads the file when it changes. A link stays a link, and the indent stays too. */
export function writeSettings(file: string, settings: object, { isSecret }: { isSecret: boolean }): void {
  const before = existsSync(file) ? { text: readFileSync(file, "utf8"), mode: statSync(file).mode } : undefined;
  const indent = /^[ \t]+(?=")/m.exec(before?.text ?? "")?.[0] ?? 2;
  replaceFile(file, `${JSON.stringify(settings, null, indent)}\n`, isSecret ? 0o600 : (before?.mode ?? 0o644));
}

function isLinked(file: string): boolean {
  const [folder, name] = [path.dirname(file), path.basename(file)];
  const unlinked = path.join(target(path.dirname(folder)), path.basename(folder));
  return target(folder) !== unlinked || (existsSync(file) && target(file) !== path.join(unlinked, name));
}

function target(file: string): string {
  return existsSync(file) ? realpathSync(file) : file;
}
