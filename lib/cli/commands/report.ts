import type { Command } from "commander";
import type { WindowQuery } from "@/lib/time/window";
import { validate } from "@/lib/validate";
import { type CommonOptions, runOnStore, subcommand, withWindowOptions } from "../command";
import { reportText } from "../report-text";

export function addReportCommand(program: Command): void {
  withWindowOptions(subcommand(program, "report", "print the report, for all history unless told")).action(
    (options: CommonOptions & WindowQuery) =>
      runOnStore(options, async (store) => {
        const { buildReport } = await import("@/lib/report/report");
        const { requestedWindow, windowQuery } = await import("@/lib/time/window");
        const report = buildReport(
          store.db,
          store.config(),
          requestedWindow(validate(windowQuery, options)),
          Date.now(),
        );
        return { json: report, text: reportText(report) };
      }),
  );
}
