import type { Command } from "commander";
import { UserError, validate } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import type { Erasure } from "@/lib/services/proof/erase";
import { locate } from "@/lib/store/location";
import { type CommonOptions, runOnStore, subcommand } from "./command";

type EraseOptions = CommonOptions & { proposal?: string; before?: string; olderThan?: string; reason?: string };

export function addKeepCommands(program: Command): void {
  subcommand(program, "backup <file>", "copy the database, even while serving").action(
    (file: string, options: CommonOptions) =>
      runOnStore({ ...options, ignoreConfig: true }, async ({ db }) => {
        const { backUp } = await import("@/lib/services/proof/backup");
        backUp(db, file);
        return {
          json: { file },
          text: `Wrote ${file}. It holds the config and all free text, so keep it private.`,
        };
      }),
  );

  subcommand(program, "restore <file>", "make a backup the store of a new data folder").action(
    async (file: string, options: CommonOptions) => {
      const { restoreBackup } = await import("@/lib/services/proof/backup");
      restoreBackup(file, locate(options).dir);
      return runOnStore({ ...options, ignoreConfig: true }, async ({ db, dir }) => {
        const { publicKeyOf } = await import("@/lib/services/proof/checkpoint");
        const key = publicKeyOf(db);
        return {
          json: { dir, public_key: key },
          text: `Restored ${file} into ${dir}. Put dissent.yaml beside it, and give your auditors its new public key:\n${key}`,
        };
      });
    },
  );

  subcommand(program, "erase", "remove free text and addresses for good; proofs and figures still hold")
    .option("--proposal <id>", "of one proposal's whole story")
    .option("--before <day>", "of everything before this day")
    .option("--older-than <time>", "of everything older than this, such as 90d")
    .option("--reason <text>", "why, for the record")
    .action((options: EraseOptions) =>
      runOnStore(options, async (store) => {
        const { erase } = await import("@/lib/services/proof/erase");
        const now = Date.now();
        const scope = await scopeOf(options, store.config().timezone, now);
        const outcome = erase(store, { ...scope, reason: options.reason }, now);
        const { erased, flushed, refused_rows_kept: kept } = outcome;
        const lines = [
          `Erased the text of ${counted(erased, "event")}. Backups and bundles made before now still hold it.`,
          !flushed &&
            "A long read holds old pages in the database's log. They are dropped once it ends, by the server or the next command.",
          kept > 0 &&
            `Not erased: ${counted(kept, "refused row")} set aside since then. Dismiss them on the Sources page, and run this again.`,
        ];
        return { json: outcome, text: lines.filter(Boolean).join("\n"), attention: !flushed || kept > 0 };
      }),
    );
}

async function scopeOf({ proposal, before, olderThan }: EraseOptions, zone: string, now: number): Promise<Erasure> {
  if ([proposal, before, olderThan].filter(Boolean).length !== 1) {
    throw new UserError("Say what to erase, with one of --proposal, --before and --older-than.");
  }
  if (proposal) return { proposal };
  const { duration } = await import("@/lib/model/config/values");
  const { calendarDay, startOfDay } = await import("@/lib/base/days");
  return { before: before ? startOfDay(validate(calendarDay, before), zone) : now - validate(duration, olderThan) };
}
