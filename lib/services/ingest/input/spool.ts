import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import path from "node:path";
import { DAY_MS } from "@/lib/base/days";
import { UserError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { isOrphan, ownedName } from "@/lib/base/processes";
import { MIB } from "./limits";

/** Copies a stream to a private file in the data folder, so that it can be read twice. The caller removes it. */
export async function spool(dataDir: string, chunks: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<string> {
  mkdirSync(spoolFolder(dataDir), { recursive: true, mode: 0o700 });
  const file = ownSpoolPath(dataDir, newId("in"));
  const handle = await open(file, "wx", 0o600);
  try {
    for await (const chunk of chunks) await handle.appendFile(chunk);
    return file;
  } catch (error) {
    rmSync(file, { force: true });
    throw error;
  } finally {
    await handle.close();
  }
}

/** A file that only this process will read. */
export function ownSpoolPath(dataDir: string, id: string): string {
  return path.join(spoolFolder(dataDir), ownedName(id));
}

export function spoolFolder(dataDir: string): string {
  return path.join(dataDir, "incoming");
}

export function tooLarge(maxBytes: number): UserError {
  const advice = "Nothing was stored. Send it in parts, or load it with `dissent ingest`.";
  return new UserError(`The request is larger than ${maxBytes / MIB} MiB once unzipped. ${advice}`, 413);
}

/** Those left by a crash, or by an upload that was never loaded. */
export function dropStaleSpools(dataDir: string, now: number): void {
  dropSpools(dataDir, (file) => {
    const modified = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? now;
    return isOrphan(path.basename(file)) || modified < now - DAY_MS;
  });
}

/** All that no process is reading, uploads that wait to be loaded included, since any may hold text that is erased. */
export function dropIdleSpools(dataDir: string): void {
  dropSpools(dataDir, (file) => isOrphan(path.basename(file)) || !path.basename(file).includes("@"));
}

function dropSpools(dataDir: string, isUnwanted: (file: string) => boolean): void {
  if (!existsSync(spoolFolder(dataDir))) return;
  const files = readdirSync(spoolFolder(dataDir)).map((name) => path.join(spoolFolder(dataDir), name));
  for (const file of files.filter(isUnwanted)) rmSync(file, { force: true });
}
