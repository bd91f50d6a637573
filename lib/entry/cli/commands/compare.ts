import type { Command } from "commander";
import { UserError, validate } from "@/lib/base/errors";
import { type CommonOptions, runOnStore, subcommand, withWindowOptions } from "./command";

export function addCompareCommand(program: Command): void {
  withWindowOptions(
    subcommand(program, "compare", "rank the checkers and their best panels, or test one against another"),
  )
    .option(
      "--checker <name>",
      "once, for what to use instead, its suggested claims and its real misses; twice, to test A against B; NAME@MODEL or NAME@VERSION picks one of a checker's",
      (name: string, earlier: string[] = []) => [...earlier, name],
    )
    .option(
      "--by <tag>",
      "split every rate by a tag, or by category, maker, maker_model, checker_model or checker_version",
    )
    .option("--maker <name>", "only this maker's work")
    .option("--source <source>", "labels or canaries (default: whichever says more)")
    .action((options: CommonOptions & { checker?: string[] }) =>
      runOnStore({ ...options, reads: "figures" }, async (store) => {
        const { comparisonWithMisses } = await import("@/lib/services/compare/with-misses");
        const { comparisonQuery } = await import("@/lib/model/comparison");
        const { shortfalls } = await import("@/lib/store/imports/shortfalls");
        const { comparisonText } = await import("../text/comparison");
        const [a, b] = options.checker ?? [];
        if (options.checker && options.checker.length > 2)
          throw new UserError("Give --checker once for its claims and misses, or twice to test one against the other.");
        const now = Date.now();
        const comparison = comparisonWithMisses(
          store.db,
          store.config(),
          validate(comparisonQuery, { ...options, a, b }),
          now,
        );
        const text = comparisonText(comparison, shortfalls(store.db, store.config(), now));
        return { json: comparison, text };
      }),
    );
}
