import { existsSync } from "node:fs";
import type { Command } from "commander";
import { messageOf, UserError } from "@/lib/errors";
import { freezeFile, writeFreezeFile } from "@/lib/gate/freeze-file";
import { locate } from "@/lib/store/location";
import { type CommonOptions, runOnStore, subcommand } from "../command";

export function addFreezeCommands(program: Command): void {
  subcommand(program, "freeze", "stop every external send until `unfreeze`").action(async (options: CommonOptions) => {
    const { dir } = locate(options);
    // Before the store is opened, since a freeze must not depend on it.
    const isInUse = existsSync(dir);
    if (isInUse) writeFreezeFile(dir, true);
    await change(options, true, isInUse).catch((error) => {
      throw isInUse ? new UserError(`Sending is frozen, but that could not be logged: ${messageOf(error)}`) : error;
    });
  });

  subcommand(program, "unfreeze", "let approved messages leave again").action((options: CommonOptions) =>
    change(options, false, true),
  );
}

function change(options: CommonOptions, frozen: boolean, isInUse: boolean): Promise<void> {
  return runOnStore({ ...options, despiteConfig: true }, async (store) => {
    const { setFreeze } = await import("@/lib/gate/freeze");
    setFreeze(store, frozen, "command line", Date.now());
    const file = freezeFile(store.dir);
    const said = frozen
      ? `Frozen: nothing external leaves while ${file} exists. \`dissent unfreeze\` lifts it.`
      : "Not frozen: approved messages can leave.";
    const doubt = isInUse ? "" : "\nThat data folder is new. If your server uses another, name it with --data.";
    return { json: { frozen, file }, text: said + doubt };
  });
}
