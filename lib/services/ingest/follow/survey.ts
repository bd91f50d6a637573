import { existsSync, readdirSync, type Stats, statSync } from "node:fs";
import path from "node:path";
import { pushTo } from "@/lib/base/collections";

/** A file that is read whole must have stopped changing for this long. */
export const SETTLED_MS = 2000;
/** After this long, an unfinished row is taken to stay so. */
export const STILL_MS = 60_000;
const ROTATION_SUFFIX = /^[._-]\d[\d_-]*(?:\.gz)?$/;

export interface Sighting {
  path: string;
  inode: string;
  size: number;
  modified: number;
  /** Differs whenever the file has changed, or has lain still for long enough to be read differently. */
  stamp: string;
}

/** Looks at a file without opening it. Undefined where it cannot, and whoever then reads the file says why. */
export function sight(file: string, now: number): Sighting | undefined {
  let stats: Stats;
  try {
    stats = statSync(file);
  } catch {
    return undefined;
  }
  const { ino, size, mtimeMs, ctimeMs } = stats;
  const quietFor = Math.abs(now - mtimeMs);
  const stamp = `${ino} ${size} ${mtimeMs} ${ctimeMs} ${quietFor >= SETTLED_MS} ${quietFor >= STILL_MS}`;
  return { path: file, inode: String(ino), size, modified: mtimeMs, stamp };
}

/** What one pass sees of a source. It asks the file system once about each file and folder. */
export class Survey {
  readonly sightings = new Map<string, Sighting | undefined>();
  private readonly rotations = new Map<string, Map<string, string[]>>();

  constructor(private readonly now: number) {}

  of(file: string): Sighting | undefined {
    if (!this.sightings.has(file)) this.sightings.set(file, sight(file, this.now));
    return this.sightings.get(file);
  }

  /** Files such as app.log.1 and app.log.2.gz that were written since a time: rotation may have outrun us. */
  rotatedSince(log: string, since: number): string[] {
    const folder = path.dirname(log);
    const byLog = this.rotations.get(folder) ?? rotationsIn(folder);
    this.rotations.set(folder, byLog);
    return (byLog.get(path.basename(log)) ?? []).filter((other) => (this.of(other)?.modified ?? since) >= since);
  }
}

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

/** A folder's files, under the name of each log that they could be a rotation of. */
function rotationsIn(folder: string): Map<string, string[]> {
  const byLog = new Map<string, string[]>();
  for (const name of namesIn(folder)) {
    for (const { index } of name.matchAll(/[._-]\d/g)) {
      if (ROTATION_SUFFIX.test(name.slice(index))) pushTo(byLog, name.slice(0, index), path.join(folder, name));
    }
  }
  return byLog;
}
