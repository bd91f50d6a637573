import { createReadStream, rmSync, statSync } from "node:fs";
import path from "node:path";
import { validate } from "@/lib/base/errors";
import { mappingSchema } from "@/lib/model/config/sources";
import { numberOf, percentageOf } from "@/lib/model/rows/values";
import { fileInput } from "@/lib/services/ingest/input/input";
import type { Input } from "@/lib/services/ingest/input/reader";
import { spool } from "@/lib/services/ingest/input/spool";
import { ingest } from "@/lib/services/ingest/load/ingest";
import type { ReadOptions } from "@/lib/services/ingest/load/plan";
import { type Preview, preview } from "@/lib/services/ingest/load/preview";
import { sourceName } from "@/lib/services/ingest/request";
import { remappedImports, retimedImports } from "@/lib/store/imports/remapped";
import type { Store } from "@/lib/store/store";
import { previewText, progressLine, remappedWarning, resultText, retimedWarning } from "../text/ingest";
import type { CommandOutput, CommonOptions } from "./command";

/** `dissent ingest`. */
export async function runIngest(store: Store, files: string[], flags: IngestFlags): Promise<CommandOutput> {
  const options = readOptions(flags);
  const spooled: string[] = [];
  try {
    const inputs: Input[] = [];
    for (const file of files) {
      const stream = streamOf(file);
      if (stream) spooled.push(await spool(store.dir, stream));
      const name = file === "-" ? "standard input" : path.basename(path.resolve(file));
      inputs.push(fileInput(stream ? (spooled.at(-1) as string) : file, name));
    }
    return await (flags.dryRun ? showPreviews : load)(store, inputs, options);
  } finally {
    for (const file of spooled) rmSync(file, { force: true });
  }
}

function readOptions(flags: IngestFlags): ReadOptions {
  const { format, map, set, word, threshold, at, timezone, scale, encoding } = flags;
  const mapping = validate(mappingSchema, {
    ...{ format, map, set, at, timezone, scale, encoding, words: word },
    wide: flags.wide?.split(","),
    type: flags.type?.toLowerCase(),
    threshold: numberOf(threshold) ?? percentageOf(threshold) ?? threshold,
    direction: flags.direction?.toLowerCase(),
    date_order: flags.dateOrder?.toLowerCase(),
  });
  return { source: flags.source && validate(sourceName, flags.source), mapping };
}

/** Standard input and pipes, such as `<(zcat log)`, can be read only once. */
function streamOf(file: string): AsyncIterable<Uint8Array> | undefined {
  if (file === "-" || file === "/dev/stdin") return process.stdin;
  return statSync(file, { throwIfNoEntry: false })?.isFIFO() ? createReadStream(file) : undefined;
}

async function load(store: Store, inputs: Input[], options: ReadOptions): Promise<CommandOutput> {
  const progress = progressLine(process.stderr);
  try {
    const result = await ingest(store, inputs, {
      ...options,
      via: "command",
      threads: true,
      onProgress: progress.show,
    });
    result.warnings.push(
      ...remappedImports(store.db, result.import).map(remappedWarning),
      ...retimedImports(store.db, result.import, store.config().timezone).map(retimedWarning),
    );
    return { json: result, text: resultText(result), attention: result.refused > 0 };
  } finally {
    progress.clear();
  }
}

async function showPreviews(store: Store, inputs: Input[], options: ReadOptions): Promise<CommandOutput> {
  const previews: Preview[] = [];
  for (const input of inputs) previews.push(await preview(store, input, options));
  return {
    json: { dry_run: true, files: previews },
    text: `${previews.map(previewText).join("\n\n")}\nNothing was stored.`,
    attention: previews.some((each) => each.refused > 0),
  };
}

export type Pairs = Record<string, string>;

export interface IngestFlags extends CommonOptions {
  source?: string;
  format?: string;
  type?: string;
  map?: Pairs;
  set?: Pairs;
  word?: Pairs;
  wide?: string;
  scale?: string;
  encoding?: string;
  threshold?: string;
  direction?: string;
  at?: string;
  dateOrder?: string;
  timezone?: string;
  dryRun?: boolean;
}
