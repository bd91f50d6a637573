import { createWriteStream, existsSync, readFileSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { UserError, validate } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import type { WindowQuery } from "@/lib/base/window";
import { readVerifierKey } from "@/lib/model/proof/signed-note";
import type { Verification } from "@/lib/model/proof/verification";
import type { Trusted } from "@/lib/services/proof/ledger-checks";
import { notStoreFile } from "@/lib/store/work/store-files";
import { type CommandOutput, type CommonOptions, print, runOnStore, subcommand, withWindowOptions } from "./command";

type VerifyOptions = CommonOptions & { key?: string; checkpoint?: string };

export function addProofCommands(program: Command): void {
  withWindowOptions(subcommand(program, "export", "write an evidence bundle for an auditor"))
    .requiredOption("--out <file>", "the ZIP to write")
    .action(exportBundle);

  subcommand(program, "verify [file]", "verify a bundle, or the store")
    .option("--key <key>", "a public key that you trust, or a file that holds it")
    .option("--checkpoint <file>", "a checkpoint kept elsewhere, which the ledger must extend")
    .action(verify);

  subcommand(program, "checkpoint", "sign the ledger now, and print the checkpoint to keep elsewhere").action(
    (options: CommonOptions) =>
      runOnStore(options, async ({ db }) => {
        const { createCheckpoint, publicKeyOf } = await import("@/lib/services/proof/checkpoint");
        const { size, note } = await createCheckpoint(db, { cause: "asked" }, Date.now());
        return { json: { size, checkpoint: note, public_key: publicKeyOf(db) }, text: note.trimEnd() };
      }),
  );
}

function exportBundle(options: CommonOptions & WindowQuery & { out: string }): Promise<void> {
  return runOnStore(options, async ({ db }) => {
    const { DISCLOSURE } = await import("@/lib/services/bundle/format");
    const { writeBundle } = await import("@/lib/services/bundle/write");
    const { publicKeyOf } = await import("@/lib/services/proof/checkpoint");
    const { requestedWindow, windowQuery } = await import("@/lib/base/window");
    const partial = notStoreFile(`${notStoreFile(options.out)}.partial`);
    const asked = requestedWindow(validate(windowQuery, options));
    const { zip, window, events, checkpoint } = await writeBundle(db, asked, Date.now());
    try {
      await pipeline(zip, createWriteStream(partial, { mode: 0o600 }));
      await rename(partial, options.out);
    } finally {
      await rm(partial, { force: true });
    }
    const key = publicKeyOf(db);
    const wrote = `Wrote ${options.out}: ${counted(events, "event")}, with the report and text of ${window.from} to ${window.to}.`;
    return {
      json: { file: options.out, window, events, checkpoint, public_key: key, discloses: DISCLOSURE },
      text: `${wrote}\n\n${DISCLOSURE}\n\nGive the auditor this public key by some other way:\n${key}`,
    };
  });
}

async function verify(file: string | undefined, options: VerifyOptions): Promise<void> {
  const trusted = await trustedBy(options);
  if (file !== undefined) {
    const { verifyBundle } = await import("@/lib/services/bundle/verify");
    return print(verificationOutcome(await verifyBundle(file, trusted)), options);
  }
  // Reading the config could write to the ledger that is about to be judged.
  return runOnStore({ ...options, ignoreConfig: true }, async (store) => {
    const { verifyStore } = await import("@/lib/services/proof/verify-store");
    return verificationOutcome(await verifyStore(store, trusted, Date.now()));
  });
}

async function trustedBy({ key, checkpoint }: VerifyOptions): Promise<Trusted> {
  // As when a script's variable is unset. Skipping the check instead would look like passing it.
  if (key === "" || checkpoint === "") throw new UserError("--key and --checkpoint cannot be empty.");
  const { readSavedCheckpoint } = await import("@/lib/services/proof/saved-checkpoint");
  return {
    key: key ? readVerifierKey(existsSync(key) ? readFileSync(key, "utf8") : key, "--key") : undefined,
    checkpoint: checkpoint ? await readSavedCheckpoint(readFileSync(checkpoint), checkpoint) : undefined,
  };
}

function verificationOutcome(verification: Verification): CommandOutput {
  const { ok, problems, checked, not_checked, method_changed = [] } = verification;
  const unchecked = counted(method_changed.length, "figure");
  const list = (title: string, lines: string[]) => (lines.length > 0 ? [[title, ...lines].join("\n  ")] : []);
  const sections = [
    ...(ok
      ? [
          method_changed.length > 0
            ? `Verified, but for ${unchecked} that today's method works out otherwise.`
            : "Verified.",
        ]
      : list(
          "FAILED",
          problems.map(({ message }) => message),
        )),
    ...list("Checked", checked),
    ...list("Not checked", not_checked),
  ];
  return { json: verification, text: sections.join("\n\n"), attention: !ok };
}
