import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { type CommonOptions, print, subcommand } from "@/lib/cli/command";
import { configTemplate } from "@/lib/config/template";
import { UserError } from "@/lib/errors";
import { locate } from "@/lib/store/location";

export function addInitCommand(program: Command): void {
  subcommand(program, "init", "write a commented config to start from").action((options: CommonOptions) => {
    const { configFile } = locate(options);
    if (existsSync(configFile)) throw new UserError(`${configFile} exists already, and was left as it is.`);
    mkdirSync(path.dirname(configFile), { recursive: true, mode: 0o700 });
    writeFileSync(configFile, configTemplate(), { flag: "wx", mode: 0o600 });
    print(
      { json: { config: configFile }, text: `Wrote ${configFile}. State your claims in it to get a floor.` },
      options,
    );
  });
}
