import { hash } from "node:crypto";
import type { Db } from "@/db/connection";
import { compareText } from "@/lib/base/collections";
import { type EventView, eventViews } from "@/lib/figures/evidence/event-view";
import type { Selection } from "@/lib/figures/evidence/selection";
import { ledgerSize } from "@/lib/store/queries/events";
import { walkEvents } from "./list";

export const SAMPLE_SIZE = 25;

export interface Sample {
  seed: string;
  size: number;
  /** The last event that could be drawn. With it, the same sample comes out after the ledger has grown. */
  through: number;
  population: number;
  events: EventView[];
}

/**
 * A random sample that an auditor can redo without us: the events whose SHA-256 of "SEED:SEQ" sorts first. The auditor
 * chooses the seed, so whoever holds the store cannot know which events will be drawn.
 */
export async function sampleEvents(
  db: Db,
  selection: Selection,
  { seed, size, through: asked = Infinity }: { seed: string; size: number; through?: number },
): Promise<Sample> {
  const through = Math.min(asked, ledgerSize(db));
  let population = 0;
  let drawn: { seq: number; rank: string }[] = [];
  for await (const seqs of walkEvents(db, selection, through)) {
    population += seqs.length;
    const toBeat = drawn[size - 1]?.rank;
    const ranked = seqs.map((seq) => ({ seq, rank: hash("sha256", `${seed}:${seq}`) }));
    drawn = [...drawn, ...ranked.filter(({ rank }) => toBeat === undefined || compareText(rank, toBeat) < 0)]
      .sort((a, b) => compareText(a.rank, b.rank))
      .slice(0, size);
  }
  return {
    seed,
    size,
    through,
    population,
    events: eventViews(
      db,
      drawn.map(({ seq }) => seq),
    ),
  };
}
