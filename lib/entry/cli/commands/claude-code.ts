import { type Command, Option } from "commander";
import { messageOf } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { type CommonOptions, print, subcommand } from "./command";
import { type HookFlags, logToSystem } from "./hook-destination";
import type { ConnectFlags } from "./run-connect";

export function addClaudeCodeCommands(program: Command): void {
  const connect = program.command("connect").description("connect a tool to Dissent");
  withServerOptions(subcommand(connect, "claude-code", "print Claude Code's settings for Dissent, or merge them"))
    .option("--write", "merge them into the settings file")
    .option("--settings <file>", "the settings file (default: ~/.claude/settings.json)")
    .option("--agent-key-file <file>", "a file that holds an agent key for `dissent mcp` (default: make a key)")
    .option("--no-mcp", "do not add the MCP server, by which Claude Code proposes messages")
    .action(async (flags: ConnectFlags & CommonOptions) =>
      print((await import("./run-connect")).connectClaudeCode(flags), flags),
    );

  // With a command to run, main.ts never comes here.
  withServerOptions(subcommand(program, "hook", "run a Claude Code hook unchanged, and log its verdict"))
    .usage("[options] -- <command...>")
    .option("--name <name>", "log it as the checker hook:NAME (default: its script's name)")
    .option("--flush", "in place of a command: store the calls that are waiting, or say why they cannot be")
    .addOption(new Option("--background").hideHelp())
    .action(async (flags: HookFlags & CommonOptions & { background?: boolean }) => {
      const flushing = (await import("./hook-flush")).flushHookCalls(flags);
      if (flags.background) return void (await flushing.catch((error) => logToSystem(messageOf(error))));
      const stored = await flushing;
      print({ json: { stored }, text: `Stored ${counted(stored, "call")}.` }, flags);
    });
}

function withServerOptions(command: Command): Command {
  return command
    .option("--url <url>", "log to this server in place of the data folder (default: $DISSENT_URL)")
    .option("--key-file <file>", "a file that holds its writer key (default: the key in $DISSENT_KEY)");
}
