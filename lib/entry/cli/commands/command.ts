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

interface StoreUse {
  /** Makes the store where there is none. For any other command, an empty store would look like success. */
  creates?: boolean;
  /** Goes on under the last good config while the file is unreadable. */
  despiteConfig?: boolean;
  /** Neither reads nor records the config, for work that must leave the ledger as it finds it. */
  ignoreConfig?: boolean;
  /** Sees an edit of the config without recording it: its settings alone, or also the figures that follow from them. */
  reads?: "settings" | "figures";
}

/** Opens the store for one piece of work, under the config as it now stands, and prints the outcome. */
export async function runOnStore(
  options: CommonOptions & StoreUse,
  work: (store: Store) => CommandOutput | Promise<CommandOutput>,
): Promise<void> {
  const { openStore } = await import("@/lib/store/store");
  const store = openStore({ ...options, mustExist: !options.creates });
  try {
    if (!options.ignoreConfig && !options.reads) store.syncConfig(Date.now());
    const problem = options.despiteConfig || options.ignoreConfig ? null : store.configProblem();
    if (problem && !store.isConfigAbsent()) throw new UserError(problem);
    if (problem) console.error(terminalSafe(`dissent: ${problem}`));
    if (options.reads === "figures") {
      const { afterRetraction } = await import("@/lib/services/ingest/load/retracting");
      await afterRetraction(store.db);
    }
    const run = async () => work(store);
    print(await (options.reads === "figures" ? store.previewConfig(Date.now(), run) : run()), options);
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
