import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { UserError } from "@/lib/base/errors";
import { configTemplate } from "@/lib/services/setup/template";
import { locate } from "@/lib/store/location";
import { type CommonOptions, print, subcommand } from "./command";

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
