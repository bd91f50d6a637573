import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { messageOf, UserError, validate } from "@/lib/base/errors";
import { packageRoot } from "@/lib/base/package-root";
import { replaceFile } from "@/lib/base/replace-file";
import { httpUrl } from "@/lib/model/config/values";
import { type Connection, mergeSettings } from "@/lib/services/claude-code/merge-settings";
import {
  claudeFolder,
  mayHoldKey,
  readSettings,
  userSettingsFile,
  writeSettings,
} from "@/lib/services/claude-code/settings-file";
import { locate } from "@/lib/store/location";
import type { CommandOutput } from "./command";
import { connectMcp, type McpFlags } from "./connect-mcp";
import { destinationOf, type HookFlags } from "./hook-destination";
import { writerKey } from "./hook-post";

export interface ConnectFlags extends HookFlags, McpFlags {
  settings?: string;
  write?: boolean;
}

/** `dissent connect claude-code`. */
export function connectClaudeCode(flags: ConnectFlags): CommandOutput {
  const file = path.resolve(flags.settings ?? userSettingsFile());
  if (flags.settings && !existsSync(path.dirname(file)))
    throw new UserError(`There is no folder ${path.dirname(file)}.`);
  const { connection, keyFile } = connectionFor(flags, file);
  const { existing, settings, shown, checkers, notes } = merged(file, connection);
  const isChanged = !isDeepStrictEqual(existing, settings);
  const key = connection.server?.key;
  const mcp = connectMcp(flags);
  if (key && keyFile && checkers.length > 0) replaceFile(keyFile, `${key}\n`, 0o600);
  if (flags.write && isChanged) writeSettings(file, settings, { isSecret: "env" in shown });

  const destination = connection.server?.url ?? locate(flags).dir;
  const outcome = flags.write ? `Updated ${file}.` : `Add --write to merge these settings into ${file}.`;
  const lines = [
    ...(isChanged && !flags.write ? [JSON.stringify(shown, null, 2), ""] : []),
    isChanged ? outcome : `${file} needs no change.`,
    checkers.length > 0 ? `Its hooks log to ${destination} as ${checkers.join(", ")}.` : "It has no hook to wrap.",
    ...notes,
    ...mcp.lines,
    ...projectFiles(file).map((other) => `This project has settings of its own. For those, add --settings ${other}`),
    `To load past decisions: dissent ingest ${path.join(claudeFolder(), "projects")}`,
  ];
  const json = {
    file,
    settings: shown,
    checkers,
    notes,
    mcp: mcp.json,
    changed: isChanged,
    written: isChanged && !!flags.write,
  };
  return { json, text: lines.join("\n") };
}

/** `keyFile` is where the key is to be kept for the hooks, unless the user named a file that has it. */
function connectionFor(flags: ConnectFlags, file: string): { connection: Connection; keyFile?: string } {
  const { dir, configFile, configRequired } = locate(flags);
  const url = destinationOf(flags);
  const program = { node: process.execPath, cli: path.join(packageRoot(), "dist/cli.js") };
  const common = { mayHoldKey: mayHoldKey(file) };
  if (!url) {
    const local = ["--data", dir, ...(configRequired ? ["--config", configFile] : [])];
    return { connection: { ...common, wrapper: { ...program, flags: local } } };
  }
  const ownKeyFile = path.join(dir, `hook-${hash("sha256", url).slice(0, 8)}.key`);
  const remote = ["--data", dir, "--url", url, "--key-file", path.resolve(flags.keyFile ?? ownKeyFile)];
  const server = { url: validate(httpUrl, url), key: flags.write ? writerKey(flags) : undefined };
  const connection = { ...common, server, wrapper: { ...program, flags: remote } };
  return { connection, keyFile: flags.keyFile ? undefined : ownKeyFile };
}

function merged(file: string, connection: Connection) {
  try {
    const existing = readSettings(file);
    return { existing, ...mergeSettings(existing, connection) };
  } catch (error) {
    throw new UserError(`Cannot read ${file}, so it is left as it is. ${messageOf(error)}`);
  }
}

function projectFiles(except: string): string[] {
  return [".claude/settings.json", ".claude/settings.local.json"].filter(
    (file) => existsSync(file) && ![except, userSettingsFile()].includes(path.resolve(file)),
  );
}
