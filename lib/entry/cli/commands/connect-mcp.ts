import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { messageOf, UserError } from "@/lib/base/errors";
import { packageRoot } from "@/lib/base/package-root";
import { replaceFile } from "@/lib/base/replace-file";
import { callerWithKey, createKey, listKeys } from "@/lib/services/access/keys";
import { fieldsOf } from "@/lib/services/claude-code/hook-answer";
import { readSettings, userStateFile, writeSettings } from "@/lib/services/claude-code/settings-file";
import { baseUrl, DEFAULT_PORT } from "@/lib/store/base-url";
import { locate } from "@/lib/store/location";
import { openStore, type Store } from "@/lib/store/store";
import { hasStore } from "@/lib/store/work/store-files";
import { destinationOf, type HookFlags } from "./hook-destination";

export interface McpFlags extends HookFlags {
  mcp?: boolean;
  agentKeyFile?: string;
  settings?: string;
  write?: boolean;
}

/** It is the maker of the drafts, as it is of the tool calls. */
const KEY_NAME = "claude-code";

/** Adds `dissent mcp` to the user's own MCP servers. The entry names a key's file, and never holds the key. */
export function connectMcp(flags: McpFlags): { json?: object; lines: string[] } {
  // A project's hooks are no reason to change the user's servers.
  if (flags.mcp === false || (flags.settings && !flags.agentKeyFile)) return { lines: [] };
  const remote = destinationOf(flags);
  if (remote && !flags.agentKeyFile) {
    return skipped(`Give --agent-key-file, a file that holds an agent key of ${remote}.`);
  }
  const keyFile = path.resolve(flags.agentKeyFile ?? path.join(locate(flags).dir, "claude-code-agent.key"));
  if (flags.agentKeyFile && !existsSync(keyFile)) throw new UserError(`There is no file ${keyFile}.`);

  const file = userStateFile();
  const problem = whyUntouchable(file);
  if (problem) return skipped(problem);
  const url =
    remote ??
    withLocalStore(flags, (store) => {
      if (flags.write && !flags.agentKeyFile) keepAgentKey(store, keyFile);
      return baseUrl(store);
    });
  const args = [path.join(packageRoot(), "dist/cli.js"), "mcp", "--url", url, "--key-file", keyFile];

  // Read last, since a running Claude Code also writes this file.
  const state = readSettings(file);
  const servers = fieldsOf(state.mcpServers);
  const server = { ...fieldsOf(servers?.dissent), type: "stdio", command: process.execPath, args };
  const changed = !isDeepStrictEqual(servers?.dissent, server);
  const written = changed && Boolean(flags.write);
  if (written) writeSettings(file, { ...state, mcpServers: { ...servers, dissent: server } }, { isSecret: true });
  const lead = written ? "Added" : changed ? "With --write, this adds" : "It already has";
  const line = `${lead} the MCP server "dissent" in ${file}. Claude Code can then propose messages to ${url}, with the agent key in ${keyFile}.`;
  return { json: { file, url, key_file: keyFile, changed, written }, lines: [line] };
}

function skipped(why: string) {
  return { json: { skipped: why }, lines: [`The MCP server was not added. ${why}`] };
}

function whyUntouchable(file: string): string | undefined {
  try {
    const { mcpServers = {} } = readSettings(file);
    if (!fieldsOf(mcpServers)) return `In ${file}, mcpServers is not an object.`;
    const existing = fieldsOf(mcpServers)?.dissent;
    const args = fieldsOf(existing)?.args;
    const isOurs = Array.isArray(args) && args[1] === "mcp" && args[2] === "--url" && /cli\.js$/.test(args[0]);
    return existing === undefined || isOurs
      ? undefined
      : `${file} has a server named "dissent" that was added by hand.`;
  } catch (error) {
    return `Cannot read ${file}, so it is left as it is. ${messageOf(error)}`;
  }
}

/** Only --write makes a store where there is none. */
function withLocalStore(flags: McpFlags, work: (store: Store) => string): string {
  if (!flags.write && !hasStore(locate(flags).dir)) return `http://127.0.0.1:${DEFAULT_PORT}`;
  const store = openStore(flags);
  try {
    return work(store);
  } finally {
    store.close();
  }
}

/** A key of this name may be in use elsewhere, so it is never replaced. */
function keepAgentKey({ db }: Store, keyFile: string): void {
  if (existsSync(keyFile) && callerWithKey(db, readFileSync(keyFile, "utf8").trim())?.role === "agent") return;
  if (listKeys(db).some(({ name }) => name === KEY_NAME)) {
    throw new UserError(
      `A key named "${KEY_NAME}" exists, and ${keyFile} does not hold it as a working agent key. Revoke it, or give --agent-key-file or --no-mcp.`,
    );
  }
  replaceFile(keyFile, `${createKey(db, { role: "agent", name: KEY_NAME }, Date.now()).key}\n`, 0o600);
}
