import type { Command } from "commander";
import { counted } from "@/lib/base/format";
import { type CommonOptions, runOnStore, subcommand } from "./command";

export function addLedgerCommands(program: Command): void {
  subcommand(program, "retract <import>", "take a wrong import out of the figures; auditors still see it")
    .requiredOption("--reason <text>", "why, for the record")
    .action((id: string, options: CommonOptions & { reason: string }) =>
      runOnStore(options, async ({ db }) => {
        const { retractImport } = await import("@/lib/services/ingest/retract");
        const { importsToReload } = await import("@/lib/store/imports/earlier-repeats");
        const { retractionText } = await import("../text/ingest");
        const retracted = retractImport(db, { import: id, reason: options.reason }, Date.now());
        const reload = importsToReload(db, id);
        return { json: { import: id, ...retracted, reload }, text: retractionText(retracted, reload) };
      }),
    );

  subcommand(program, "rebuild", "make every table again from the ledger").action((options: CommonOptions) =>
    // Without a look at the config, which would write through the very tables that may be damaged.
    runOnStore({ ...options, ignoreConfig: true }, async ({ db }) => {
      const { rebuild } = await import("@/lib/store/ledger/rebuild");
      const { afterRetraction } = await import("@/lib/services/ingest/load/retracting");
      await afterRetraction(db);
      const events = rebuild(db);
      return { json: { events }, text: `Rebuilt from ${counted(events, "event")}.` };
    }),
  );
}
