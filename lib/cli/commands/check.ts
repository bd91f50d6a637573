import { existsSync } from "node:fs";
import type { Command } from "commander";
import { type CommonOptions, runOnStore, subcommand } from "@/lib/cli/command";
import { locate } from "@/lib/store/location";

export function addCheckCommand(program: Command): void {
  subcommand(
    program,
    "check",
    "open, resolve and deliver alerts once, for cron and CI; exits 1 while any is open or due",
  )
    .option("--wait <time>", "how long to wait for a running import to end", "5m")
    .action((options: CommonOptions & { wait: string }) =>
      // A mistyped folder would otherwise become an empty store with nothing wrong in it.
      runOnStore({ ...options, despiteConfig: true, mustExist: !existsSync(locate(options).dir) }, async (store) => {
        const [{ runCheck: check }, { duration }, { validate }] = await Promise.all([
          import("@/lib/alerts/check"),
          import("@/lib/config/values"),
          import("@/lib/validate"),
        ]);
        return check(store, validate(duration, options.wait));
      }),
    );
}
