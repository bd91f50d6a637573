import type { Command } from "commander";
import { messageOf, UserError } from "@/lib/base/errors";
import { freezeFile, writeFreezeFile } from "@/lib/store/freeze-file";
import { locate } from "@/lib/store/location";
import { hasStore } from "@/lib/store/work/store-files";
import { type CommandOutput, type CommonOptions, print, runOnStore, subcommand, terminalSafe } from "./command";

export function addFreezeCommands(program: Command): void {
  subcommand(program, "freeze", "stop every external send until `unfreeze`").action(async (options: CommonOptions) => {
    // Before the store is opened, since a freeze must not depend on it.
    const dir = existingFolder(options, "frozen");
    writeFreezeFile(dir, true, "command line");
    await change(options, true).catch((error) => {
      console.error(terminalSafe(`dissent: Sending is frozen, but that could not be logged yet: ${messageOf(error)}`));
      print(outcomeOf(dir, true), options);
    });
  });

  subcommand(program, "unfreeze", "let approved messages leave again").action((options: CommonOptions) => {
    existingFolder(options, "unfrozen");
    return change(options, false);
  });
}

/** A mistyped folder would otherwise become a new, frozen store, while the real one goes on sending. */
function existingFolder(options: CommonOptions, done: string): string {
  const { dir } = locate(options);
  if (hasStore(dir)) return dir;
  throw new UserError(
    `Nothing was ${done}: there is no Dissent store in ${dir}. Name your server's folder with --data.`,
  );
}

function change(options: CommonOptions, frozen: boolean): Promise<void> {
  return runOnStore({ ...options, ignoreConfig: true }, async (store) => {
    const { setFreeze } = await import("@/lib/services/gate/freeze");
    setFreeze(store, frozen, "command line", Date.now());
    return outcomeOf(store.dir, frozen);
  });
}

function outcomeOf(dir: string, frozen: boolean): CommandOutput {
  const file = freezeFile(dir);
  const text = frozen
    ? `Frozen: nothing external leaves while ${file} exists. \`dissent unfreeze\` lifts it.`
    : "Not frozen: approved messages can leave.";
  return { json: { frozen, file }, text };
}
