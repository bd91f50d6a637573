import { statSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { sumOf } from "@/lib/base/collections";
import { encodeContent } from "@/lib/model/events/leaf";
import { Occurrences } from "@/lib/store/imports/occurrences";
import type { StoreLocation } from "@/lib/store/location";
import type { Store } from "@/lib/store/store";
import { MIB } from "../input/limits";
import { BATCH_TEXT, type Batch, type BatchOptions, batches } from "../row/batches";
import type { Conversion, RowEvent } from "../row/converter";
import type { PlannedPart, ReadOptions } from "./plan";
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

const LINES_PER_EVENT = 8;
/** Both are so few that the rows' objects die young, on each thread, and cost the collector little. */
const PACKED_AT_ONCE = 100;
const SENT_AT_ONCE = 1000;
/** Enough to keep the thread busy through the writer's commits. */
const READ_AHEAD = 12 * MIB;
const MOST_BATCHES_AHEAD = 100;

export async function* batchesOf(
  part: PlannedPart,
  conversion: Conversion,
  options?: BatchOptions,
): AsyncGenerator<Read> {
  const occurrences = new Occurrences();
  try {
    for await (const batch of batches(part.read, { ...conversion, format: part.format }, occurrences.next, options)) {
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
export async function* batchesFromThread(store: Store, part: PlannedPart, options: ReadOptions) {
  // Left alone, V8 lets each heap grow to four times what is in use, which costs about 100 MB here and saves no time.
  setFlagsFromString("--heap-growing-percent=40");
  const file = { path: part.path as string, name: part.file };
  const task: ReadTask = { kind: "read", location: locationOf(store), file, options };
  for await (const { batch, share } of inThread<Read<PackedBatch>>(task)) yield { batch: unpack(batch), share };
}

/** The thread's side. */
export async function* packedBatchesOf(part: PlannedPart, conversion: Conversion): AsyncGenerator<Read<PackedBatch>> {
  let held: PackedBatch[] = [];
  let size = 0;
  for await (const { batch, share } of batchesOf(part, conversion, { maxItems: PACKED_AT_ONCE })) {
    const packed = { ...batch, events: batch.events.map(packEvent).join("") };
    held.push(packed);
    size += lengthOf(packed);
    if (!batch.isLast && held.length * PACKED_AT_ONCE < SENT_AT_ONCE && size < BATCH_TEXT) continue;
    yield { batch: joined(held), share };
    [held, size] = [[], 0];
  }
}

/** A batch's share of what the thread may read ahead. */
export function shareOfReadAhead({ batch }: Read<PackedBatch>): number {
  return Math.max(lengthOf(batch) / READ_AHEAD, 1 / MOST_BATCHES_AHEAD);
}

function lengthOf({ events, refused }: PackedBatch): number {
  return events.length + sumOf(refused, ({ raw }) => raw?.length ?? 0);
}

function packEvent(event: RowEvent): string {
  const { data, text, digest } = encodeContent(event);
  return `${event.type}\n${event.at}\n${event.line}\n${event.identity}\n${data}\n${text}\n${digest}\n${event.row}\n`;
}

function joined(parts: PackedBatch[]): PackedBatch {
  const skipped: Batch["skipped"] = {};
  for (const [reason, count] of parts.flatMap((part) => Object.entries(part.skipped))) {
    skipped[reason] = (skipped[reason] ?? 0) + count;
  }
  const events = parts.map((part) => part.events).join("");
  const refused = parts.flatMap((part) => part.refused);
  const { unread, order } = parts.at(-1) ?? {};
  const table = parts.find((part) => part.table)?.table;
  return { events, refused, skipped, unread, table, order, isLast: parts.some((part) => part.isLast) };
}

function unpack(batch: PackedBatch): Batch {
  const lines = batch.events.split("\n");
  const events: RowEvent[] = [];
  for (let start = 0; start + LINES_PER_EVENT <= lines.length; start += LINES_PER_EVENT) {
    const [type = "", at, line, identity, data = "", text = "", digest, row] = lines.slice(
      start,
      start + LINES_PER_EVENT,
    );
    const encoded = { data, text, digest };
    events.push({ type, at: Number(at), line: Number(line), identity, row, data: JSON.parse(data), encoded });
  }
  return { ...batch, events };
}
