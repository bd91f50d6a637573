import type { Command } from "commander";
import { type CommonOptions, runOnStore, subcommand, withWindowOptions } from "@/lib/cli/command";
import type { WindowQuery } from "@/lib/time/window";
import { validate } from "@/lib/validate";

export function addReportCommand(program: Command): void {
  withWindowOptions(subcommand(program, "report", "print the report, for all history unless told")).action(
    (options: CommonOptions & WindowQuery) =>
      runOnStore(options, async (store) => {
        const { buildReport } = await import("@/lib/report/report");
        const { requestedWindow, windowQuery } = await import("@/lib/time/window");
        const { shortfalls } = await import("@/lib/ingest/shortfalls");
        const { reportText } = await import("@/lib/cli/report-text");
        const now = Date.now();
        const report = buildReport(store.db, store.config(), requestedWindow(validate(windowQuery, options)), now);
        return { json: report, text: reportText(report, shortfalls(store.db, store.config(), now)) };
      }),
  );
}
