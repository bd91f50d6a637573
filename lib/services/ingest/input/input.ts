import { accessSync, constants, createReadStream, statSync } from "node:fs";
import path from "node:path";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { isUserError, messageOf, UserError } from "@/lib/base/errors";
import { notStoreFile } from "@/lib/store/work/store-files";
import { MAX_GZIP_RATIO, MAX_REQUEST_BYTES, MIB } from "./limits";
import type { Head, Input } from "./reader";

const CHUNK_BYTES = 64 * 1024;
export const HEAD_BYTES = 64 * 1024;

export function fileInput(file: string, name = path.basename(file)): Input {
  notStoreFile(file);
  try {
    accessSync(file, constants.R_OK);
    const stats = statSync(file);
    if (stats.isDirectory()) return { ...bytesInput(name, Buffer.alloc(0)), path: file, isDirectory: true };
    return { ...inputOf(name, stats.size, () => createReadStream(file, { highWaterMark: CHUNK_BYTES })), path: file };
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
    throw new UserError(`Cannot read ${file}: ${missing ? "there is no such file" : messageOf(error)}.`);
  }
}

export function bytesInput(name: string, bytes: Buffer): Input {
  return inputOf(name, bytes.length, async function* () {
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES);
  });
}

export async function headOf(input: Input): Promise<Head> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of input.open()) {
      size += chunk.length;
      chunks.push(chunk);
      if (size >= HEAD_BYTES) break;
    }
  } catch (error) {
    // The reader will meet the same fault, once it has given the rows before it.
    if (size === 0) throw error;
  }
  const bytes = Buffer.concat(chunks, Math.min(size, HEAD_BYTES));
  return { bytes, text: new TextDecoder().decode(bytes) };
}

function inputOf(name: string, size: number, openStored: () => AsyncIterable<Buffer>): Input {
  let position = 0;
  async function* counted() {
    position = 0;
    for await (const chunk of openStored()) {
      position += chunk.length;
      yield chunk;
    }
  }
  return { name, open: () => unzipped(counted(), () => position), progress: () => Math.min(1, position / (size || 1)) };
}

async function* unzipped(stored: AsyncGenerator<Buffer>, storedBytes: () => number): AsyncGenerator<Buffer> {
  const { value: first, done } = await stored.next();
  if (done) return;
  async function* whole() {
    yield first;
    yield* stored;
  }
  try {
    yield* isGzip(first) ? gunzip(whole(), storedBytes) : whole();
  } finally {
    await stored.return(undefined);
  }
}

export function isGzip(start: Buffer): boolean {
  return start[0] === 0x1f && start[1] === 0x8b;
}

async function* gunzip(zipped: AsyncIterable<Buffer>, zippedBytes: () => number): AsyncGenerator<Buffer> {
  const source = Readable.from(zipped, { objectMode: false });
  let size = 0;
  try {
    // A failure of either stream surfaces in the loop.
    for await (const chunk of pipeline(source, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})) {
      size += chunk.length;
      if (size > MAX_REQUEST_BYTES && size > zippedBytes() * MAX_GZIP_RATIO) {
        throw new UserError(
          `It unzips to more than ${MAX_REQUEST_BYTES / MIB} MiB and ${MAX_GZIP_RATIO} times its size, which no log does.`,
          413,
        );
      }
      yield chunk;
    }
  } catch (error) {
    throw isUserError(error) ? error : new UserError(`The gzip data is damaged or cut short: ${messageOf(error)}.`);
  }
}
