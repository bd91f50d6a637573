import type { Command } from "commander";
import { UserError } from "@/lib/base/errors";
import type { StoreLocation } from "@/lib/store/location";
import type { Store } from "@/lib/store/store";

export interface CommonOptions extends StoreLocation {
  json?: boolean;
}

/** What a command did, for programs and for people. */
export interface CommandOutput {
  json: unknown;
  text: string;
  /** Done, and something needs attention: exit 1. */
  attention?: boolean;
}

/** Adds a subcommand with the flags that every command takes. */
export function subcommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .optionsGroup("Options of every command:")
    .option("--data <dir>", "the data folder (default: $DISSENT_DATA, else ~/.dissent)")
    .option("--config <file>", "the config (default: $DISSENT_CONFIG, else dissent.yaml in the data folder)")
    .option("--json", "print JSON")
    .optionsGroup("Options:");
}

export function withWindowOptions(command: Command): Command {
  return command
    .option("--week <week>", "an ISO week, such as 2026-W40")
    .option("--from <day>", "the first day, such as 2026-07-01")
    .option("--to <day>", "the last day, included");
}

/**
 * Opens the store for one piece of work, and prints the outcome. An unreadable config stops it, unless `despiteConfig`
 * is set. With `ignoreConfig` the file is not even recorded, for work that must leave the ledger as it finds it.
 */
export async function runOnStore(
  options: CommonOptions & { despiteConfig?: boolean; ignoreConfig?: boolean; mustExist?: boolean },
  work: (store: Store) => CommandOutput | Promise<CommandOutput>,
): Promise<void> {
  const { openStore } = await import("@/lib/store/store");
  const store = openStore(options);
  try {
    if (!options.ignoreConfig) store.syncConfig(Date.now());
    const problem = options.despiteConfig || options.ignoreConfig ? null : store.configProblem();
    if (problem) throw new UserError(problem);
    print(await work(store), options);
  } finally {
    store.close();
  }
}

export function print({ json, text, attention }: CommandOutput, options: CommonOptions): void {
  console.log(options.json ? JSON.stringify(json) : terminalSafe(text));
  if (attention) process.exitCode = 1;
}

/** Names and reasons come from logs, and must not be able to move the cursor or recolour the screen. */
export function terminalSafe(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD");
}
