import type { Command } from "commander";
import { validate } from "@/lib/base/errors";
import { type CommonOptions, runOnStore, subcommand } from "./command";

export function addCheckCommand(program: Command): void {
  subcommand(
    program,
    "check",
    "open, resolve and deliver alerts once, for cron and CI; exits 1 while any is open or due",
  )
    .option("--wait <time>", "how long to wait for a running import to end", "5m")
    .action((options: CommonOptions & { wait: string }) =>
      runOnStore({ ...options, despiteConfig: true }, async (store) => {
        const { runCheck } = await import("@/lib/services/alerts/check");
        const { checkOutput } = await import("../text/check");
        const { duration } = await import("@/lib/model/config/values");
        return checkOutput(await runCheck(store, validate(duration, options.wait)));
      }),
    );
}
