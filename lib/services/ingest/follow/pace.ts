import { isDeepStrictEqual } from "node:util";
import { sumOf } from "@/lib/base/collections";
import { type Sighting, type Survey, sight } from "./survey";

/** A round of all the files takes one pass for each so many of them, so an idle server's cost does not grow with them. */
const FILES_A_PASS = 600;
/** So many of the files that changed last are looked at in every pass. */
const BUSIEST = 100;

/** What the last pass over a source left. */
export interface Passed {
  problems: string[];
  /** The files that it dealt with, each as it was beforehand. While a file is still so, there is nothing to do for it. */
  handled: Set<string>;
}

/**
 * Says which sources a pass must go through. It only polls, since network and container mounts send no change events,
 * and it counts passes, so that no clock can put a look off.
 */
export class Pace {
  private settings: unknown;
  private readonly sources = new Map<string, Passed & { files: number; newest: Sighting[] }>();
  private busiest?: { source: string; file: Sighting }[];
  private passesSinceRound = 0;

  /** Begins a pass. Any change of the `settings` forgets all that was seen. */
  begin(settings: unknown, now: number): (source: string) => boolean {
    if (!isDeepStrictEqual(settings, this.settings)) this.sources.clear();
    this.settings = settings;
    this.passesSinceRound++;
    if (this.passesSinceRound * FILES_A_PASS >= sumOf(this.sources.values(), ({ files }) => files)) {
      this.passesSinceRound = 0;
      return () => true;
    }
    this.busiest ??= [...this.sources]
      .flatMap(([source, { newest }]) => newest.map((file) => ({ source, file })))
      .sort((a, b) => b.file.modified - a.file.modified)
      .slice(0, BUSIEST);
    const changed = this.busiest.filter(({ file }) => sight(file.path, now)?.stamp !== file.stamp);
    const due = new Set(changed.map(({ source }) => source));
    return (source) => due.has(source) || !this.sources.has(source);
  }

  lastOf(source: string): Passed | undefined {
    return this.sources.get(source);
  }

  note(source: string, passed: Passed, { sightings }: Survey): void {
    const seen = [...sightings.values()].filter((file) => file !== undefined);
    const newest = seen.sort((a, b) => b.modified - a.modified).slice(0, BUSIEST);
    this.sources.set(source, { ...passed, files: sightings.size, newest });
    this.busiest = undefined;
  }
}
