import { statSync } from "node:fs";
import type { NewEvent } from "@/lib/ledger/event-type";
import { encodeContent } from "@/lib/ledger/leaf";
import type { StoreLocation } from "@/lib/store/location";
import type { Store } from "@/lib/store/store";
import { type Batch, batches } from "./batches";
import { MIB } from "./limits";
import { Occurrences } from "./occurrences";
import type { PlannedPart, ReadOptions } from "./plan";
import type { Conversion } from "./row/converter";
import { inThread, locationOf } from "./thread";

/** A batch, and the share of its input that has been read. */
export interface Read<Content = Batch> {
  batch: Content;
  share: number;
}

export interface ReadTask {
  kind: "read";
  location: StoreLocation;
  file: { path: string; name: string };
  options: ReadOptions;
}

/** Its events are lines of one string, which crosses between threads far faster than objects do. */
type PackedBatch = Omit<Batch, "events"> & { events: string };

const LINES_PER_EVENT = 7;

export async function* batchesOf(part: PlannedPart, conversion: Conversion): AsyncGenerator<Read> {
  const occurrences = new Occurrences();
  try {
    for await (const batch of batches(part.read, conversion, occurrences.next)) {
      yield { batch, share: batch.isLast ? 1 : (part.progress?.() ?? 0) };
    }
  } finally {
    occurrences.close();
  }
}

/** Whether a second thread saves more time than it takes to start. */
export function isLarge(path: string): boolean {
  return statSync(path).size > 4 * MIB;
}

/** `batchesOf`, with the parsing, checking and encoding done on another thread. */
export async function* batchesFromThread(store: Store, part: PlannedPart, { source, mapping, now }: ReadOptions) {
  const file = { path: part.path as string, name: part.file };
  const task: ReadTask = { kind: "read", location: locationOf(store), file, options: { source, mapping, now } };
  for await (const { batch, share } of inThread<Read<PackedBatch>>(task)) yield { batch: unpack(batch), share };
}

export function pack(batch: Batch): PackedBatch {
  const events = batch.events.map((event) => {
    const { data, text, digest } = encodeContent(event);
    return `${event.type}\n${event.at}\n${event.line}\n${event.identity}\n${data}\n${text}\n${digest}`;
  });
  return { ...batch, events: events.join("\n") };
}

export function unpack(batch: PackedBatch): Batch {
  const lines = batch.events.split("\n");
  const events: NewEvent[] = [];
  for (let start = 0; start + LINES_PER_EVENT <= lines.length; start += LINES_PER_EVENT) {
    const [type = "", at, line, identity, data = "", text = "", digest] = lines.slice(start, start + LINES_PER_EVENT);
    const encoded = { data, text, digest };
    events.push({ type, at: Number(at), line: Number(line), identity, data: JSON.parse(data), encoded });
  }
  return { ...batch, events };
}
