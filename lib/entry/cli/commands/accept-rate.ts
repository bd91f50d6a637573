import type { Command } from "commander";
import { validate } from "@/lib/base/errors";
import type { CommonOptions } from "./command";
import { runOnStore, subcommand } from "./command";

type Options = CommonOptions & { maker?: string; checker: string; reason: string };

export function addAcceptRateCommand(program: Command): void {
  subcommand(program, "accept-rate", "take a lower rate of disagreement as normal, which closes a drop alarm")
    .option("--maker <name>", "the pair's maker (default: all of them)")
    .requiredOption("--checker <name>", "the checker")
    .requiredOption("--reason <text>", "why, for the record")
    .action(({ maker, checker, reason, ...options }: Options) =>
      runOnStore(options, async (store) => {
        const { acceptRate, acceptRequest } = await import("@/lib/services/setup/accept-rate");
        const event = acceptRate(store, validate(acceptRequest, { maker, checker, reason }), Date.now());
        return {
          json: { event },
          text: "Accepted. The drop alarm watches again once it has seen the new rate for 14 days and 20 rejections.",
        };
      }),
    );
}
