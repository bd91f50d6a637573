import { createReadStream, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { pipeline, type Readable } from "node:stream";
import { promisify } from "node:util";
import split from "split2";
import yauzl from "yauzl";
import { z } from "zod";
import { messageOf, UserError } from "@/lib/base/errors";
import type { LedgerRow } from "@/lib/store/queries/events";
import { FILES } from "./format";

const LARGEST_PIECE = 256 * 1024 * 1024;

const eventLine = z.strictObject({ seq: z.int(), hash: z.hex(), leaf: z.string(), text: z.string().nullable() });

export interface OpenBundle {
  /** Every file in it, and twice if it is there twice. */
  names: string[];
  text(name: string): Promise<string>;
  /** A line that cannot be read gives undefined. */
  rows(): AsyncGenerator<LedgerRow | undefined>;
  close(): void;
}

interface Entry {
  name: string;
  size: number;
  open(): Promise<Readable>;
}

/** Opens a bundle's ZIP, or the folder that it was unzipped into. */
export async function openBundle(file: string): Promise<OpenBundle> {
  const { entries, close } = statSync(file).isDirectory() ? folderEntries(file) : await zipEntries(file);
  const entry = (name: string) => {
    const found = entries.find((candidate) => candidate.name === name);
    if (!found) throw new UserError(`${file} has no ${name}.`);
    return found;
  };
  return {
    names: entries.map(({ name }) => name),
    async text(name) {
      if (entry(name).size > LARGEST_PIECE) throw new UserError(`${name} in ${file} is larger than 256 MiB.`);
      return Buffer.concat(await (await entry(name).open()).toArray()).toString();
    },
    async *rows() {
      // A fault in the source reaches the loop through the last stream.
      const lines = pipeline(
        await entry(FILES.events).open(),
        split("\n", String, { maxLength: LARGEST_PIECE }),
        () => {},
      );
      for await (const line of lines) if (line.trim()) yield readRow(line);
    },
    close,
  };
}

function readRow(line: string): LedgerRow | undefined {
  try {
    const row = eventLine.parse(JSON.parse(line));
    return { ...row, hash: Buffer.from(row.hash, "hex") };
  } catch {
    return undefined;
  }
}

function folderEntries(dir: string) {
  const entries = readdirSync(dir).map((name): Entry => {
    const file = path.join(dir, name);
    return { name, size: statSync(file).size, open: async () => createReadStream(file) };
  });
  return { entries, close() {} };
}

async function zipEntries(file: string) {
  try {
    const zip = await promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open)(file, { autoClose: false });
    const entries: Entry[] = [];
    zip.on("entry", (entry: yauzl.Entry) => {
      const open = () => promisify<yauzl.Entry, Readable>(zip.openReadStream.bind(zip))(entry);
      entries.push({ name: entry.fileName, size: entry.uncompressedSize, open });
    });
    await new Promise((resolve, reject) => zip.on("end", resolve).on("error", reject));
    return { entries, close: () => zip.close() };
  } catch (error) {
    throw new UserError(`${file} is not a bundle: it cannot be read as a ZIP (${messageOf(error)}).`);
  }
}
