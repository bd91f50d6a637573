import type { Command } from "commander";
import { validate } from "@/lib/base/errors";
import type { WindowQuery } from "@/lib/base/window";
import { type CommonOptions, runOnStore, subcommand, withWindowOptions } from "./command";

export function addReportCommand(program: Command): void {
  withWindowOptions(subcommand(program, "report", "print the report, for all history unless told")).action(
    (options: CommonOptions & WindowQuery) =>
      runOnStore({ ...options, reads: "figures" }, async (store) => {
        const { buildReport } = await import("@/lib/figures/report/report");
        const { requestedWindow, windowQuery } = await import("@/lib/base/window");
        const { shortfalls } = await import("@/lib/store/imports/shortfalls");
        const { reportText } = await import("../text/report");
        const now = Date.now();
        const report = buildReport(store.db, store.config(), requestedWindow(validate(windowQuery, options)), now);
        return { json: report, text: reportText(report, shortfalls(store.db, store.config(), now)) };
      }),
  );
}
