import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { root } from "../lib/run.mjs";

export const CLI = path.join(root, "dist/cli.js");

/** Holds a command such as `dissent canary run --challenger MODEL` against its own help, without running it. */
export function assertParses(command) {
  const [name] = /^dissent(?: [a-z][a-z-]*)+/.exec(command);
  const help = execFileSync(process.execPath, [CLI, ...name.split(" ").slice(1), "--help"], { encoding: "utf8" });
  assert(help.startsWith(`Usage: ${name} `), `There is no command \`${name}\`.`);
  for (const [flag] of command.matchAll(/--[a-z-]+/g)) assert(help.includes(`${flag} `), `\`${name}\` has no ${flag}.`);
}
