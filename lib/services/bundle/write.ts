import { hash } from "node:crypto";
import { Readable } from "node:stream";
import { ZipFile } from "yazl";
import { type Db, inTransaction } from "@/db/connection";
import { instantsOf, type Window } from "@/lib/base/window";
import { buildReport } from "@/lib/figures/report/report";
import type { Leaf } from "@/lib/model/events/leaf";
import { METHOD } from "@/lib/model/method";
import { afterRetraction } from "@/lib/services/ingest/load/retracting";
import { createCheckpoint, publicKeyOf } from "@/lib/services/proof/checkpoint";
import { record } from "@/lib/store/ledger/append";
import { recordedConfig, recordedSettings } from "@/lib/store/queries/config";
import { ledgerPages } from "@/lib/store/queries/events";
import { sourceGaps } from "@/lib/store/queries/source-gaps";
import { BUNDLE_FORMAT, bundleEvent, FILES, type SignedFiles } from "./format";
import { bundleSummary } from "./summary";

export interface Bundle {
  /** The ZIP, made as it is read. */
  zip: Readable;
  window: Window;
  events: number;
  checkpoint: string;
}

/** Records an export, signs the ledger up to it, and streams the bundle. */
export async function writeBundle(db: Db, asked: Partial<Window>, now: number, by?: string): Promise<Bundle> {
  await afterRetraction(db);
  // Under the write lock, so that the report is of exactly the events that the bundle will hold.
  const { report, files, size } = inTransaction(db, () => {
    const report = buildReport(db, recordedConfig(db), asked, now);
    const files: SignedFiles = {
      [FILES.report]: `${JSON.stringify(report, null, 2)}\n`,
      [FILES.config]: `${JSON.stringify(recordedSettings(db), null, 2)}\n`,
      [FILES.summary]: bundleSummary(report),
    };
    const digests = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, hash("sha256", text)]));
    const data = {
      format: "bundle",
      version: BUNDLE_FORMAT,
      method: METHOD,
      gaps: sourceGaps(db),
      window: report.window,
      files: digests as SignedFiles,
    } as const;
    return { report, files, size: record(db, bundleEvent.create(now, data), by) };
  });
  const { note } = await createCheckpoint(db, { cause: "export", by, size }, now);

  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const small = { ...files, [FILES.checkpoint]: note, [FILES.key]: `${publicKeyOf(db)}\n` };
  for (const [name, text] of Object.entries(small)) zip.addBuffer(Buffer.from(text), name);
  const lines = Readable.from(eventLines(db, size, instantsOf(report.window, report.timezone)), { objectMode: false });
  zip.addReadStream(
    lines.on("error", (error) => output.destroy(error)),
    FILES.events,
    { compressionLevel: 1 },
  );
  zip.on("error", (error) => output.destroy(error)).end();
  return { zip: output, window: report.window, events: size, checkpoint: note };
}

function* eventLines(db: Db, size: number, { start, end }: { start: number; end: number }): Generator<string> {
  for (const rows of ledgerPages(db, size)) {
    const lines = rows.map(({ seq, hash, leaf, text }) => {
      const { at }: Leaf = JSON.parse(leaf);
      return JSON.stringify({ seq, hash: hash.toString("hex"), leaf, text: at >= start && at < end ? text : null });
    });
    yield `${lines.join("\n")}\n`;
  }
}
