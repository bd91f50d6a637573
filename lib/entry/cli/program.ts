import { readFileSync } from "node:fs";
import path from "node:path";
import { Command } from "commander";
import { packageRoot } from "@/lib/base/package-root";
import { addAcceptRateCommand } from "./commands/accept-rate";
import { addAccessCommands } from "./commands/access";
import { addKeepCommands } from "./commands/backup-erase";
import { addCanaryCommands } from "./commands/canary";
import { addCheckCommand } from "./commands/check";
import { addClaudeCodeCommands } from "./commands/claude-code";
import { addCompareCommand } from "./commands/compare";
import { addDemoCommand } from "./commands/demo";
import { addFreezeCommands } from "./commands/freeze";
import { addIngestCommand } from "./commands/ingest";
import { addInitCommand } from "./commands/init";
import { addLedgerCommands } from "./commands/ledger";
import { addMcpCommand } from "./commands/mcp";
import { addProofCommands } from "./commands/proof";
import { addReportCommand } from "./commands/report";
import { addScanCommand } from "./commands/scan";
import { addServeCommand } from "./commands/serve";

/** In the order of `--help`. Each loads what it needs only when it runs, so that the others start quickly. */
const COMMANDS: ((program: Command) => void)[] = [
  addDemoCommand,
  addInitCommand,
  addServeCommand,
  addIngestCommand,
  addClaudeCodeCommands,
  addReportCommand,
  addCheckCommand,
  addCompareCommand,
  addAcceptRateCommand,
  addCanaryCommands,
  addMcpCommand,
  addFreezeCommands,
  addScanCommand,
  addAccessCommands,
  addProofCommands,
  addLedgerCommands,
  addKeepCommands,
];

export function buildProgram(): Command {
  const { version, description } = JSON.parse(readFileSync(path.join(packageRoot(), "package.json"), "utf8"));
  const program = new Command("dissent")
    .description(description)
    .version(version)
    .exitOverride()
    .addHelpText("after", "\nExit codes: 0 fine; 1 done, and something needs attention; 2 could not do it.");
  for (const add of COMMANDS) add(program);
  return program;
}
