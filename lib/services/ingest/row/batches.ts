import { isUserError } from "@/lib/base/errors";
import type { Mapping } from "@/lib/model/config/sources";
import type { NewEvent } from "@/lib/model/events/leaf";
import { addClues, type DateOrder, orderShownBy } from "@/lib/model/rows/date-order";
import { MIB } from "../input/limits";
import type { Item, RowItem } from "../input/reader";
import type { Converted } from "./converter";
import { type Conversion, type Occurrence, rowConverter } from "./converter";
import { fanOut } from "./fan-out";
import { rowMapper } from "./mapper";
import { type Unread, UnreadWatch } from "./unread";

/** What is stored at once, or not at all. */
export interface Batch {
  events: NewEvent[];
  refused: Refusal[];
  /** How many records held no event, by reason. */
  skipped: Record<string, number>;
  /** Of this batch and those before it. */
  unread?: Unread;
  isLast: boolean;
}

export interface Refusal {
  line: number;
  message: string;
  raw?: string;
  /** Missing where the record could not be read at all. */
  row?: RowItem["row"];
  /** What the rest of its file showed, which a retry can no longer see. */
  order?: DateOrder;
}

/** Gives the same items each time that it is called. */
export type ItemSource = () => AsyncIterable<Item[]> | Iterable<Item[]>;

export const BATCH_ITEMS = 10_000;
export const BATCH_TEXT = 8 * MIB;

/** Turns items into events and refusals, in batches of bounded size. It always gives a last batch, even an empty one. */
export async function* batches(
  source: ItemSource,
  conversion: Conversion,
  occurrence: Occurrence,
  maxItems = BATCH_ITEMS,
): AsyncGenerator<Batch> {
  const read = fannedOut(source, conversion.mapping);
  let convert = rowConverter(conversion, occurrence);
  const watch = new UnreadWatch(conversion.mapping);
  let isOrderSought = false;
  let order: DateOrder | undefined;
  let batch = emptyBatch();
  let [size, textSize] = [0, 0];
  for await (const items of untilUnreadable(read)) {
    for (const item of items) {
      let result: Converted = "row" in item ? convert(item) : item;
      if ("needsOrder" in result && result.needsOrder && !isOrderSought) {
        isOrderSought = true;
        order = await orderShownIn(read, conversion);
        const mapping = { ...conversion.mapping, date_order: order };
        convert = rowConverter({ ...conversion, mapping }, occurrence);
        result = convert(item as RowItem);
      }
      const { raw, row } = item as Partial<RowItem>;
      if (row) watch.see(row);
      if ("warnings" in result) for (const warning of result.warnings ?? []) watch.warnings.add(warning);
      if ("event" in result) batch.events.push(result.event);
      else if ("skipped" in result) batch.skipped[result.skipped] = (batch.skipped[result.skipped] ?? 0) + 1;
      else batch.refused.push({ line: item.line, message: result.problem, raw, row, order });

      const label = "label" in result ? result.label : undefined;
      if (label && "event" in label) batch.events.push(label.event);
      else if (label && "problem" in label)
        batch.refused.push({ line: item.line, message: label.problem, raw, row, order });
      textSize += (raw?.length ?? 0) + (typeof row?.content === "string" ? row.content.length : 0);
      if (++size < maxItems && textSize < BATCH_TEXT) continue;
      yield { ...batch, unread: watch.unread };
      batch = emptyBatch();
      [size, textSize] = [0, 0];
    }
  }
  yield { ...batch, unread: watch.unread, isLast: true };
}

/** The same source with one row for each event, still a handful at a time. */
export function fannedOut(read: ItemSource, mapping: Mapping): ItemSource {
  const partsOf = fanOut(mapping);
  return async function* () {
    for await (const items of read()) {
      let handful: Item[] = [];
      for (const item of items) {
        for (const part of partsOf(item)) {
          if (handful.push(part) < 1000) continue;
          yield handful;
          handful = [];
        }
      }
      yield handful;
    }
  };
}

export function emptyBatch(): Batch {
  return { events: [], refused: [], skipped: {}, isLast: false };
}

/** Where an input breaks off, the rows before the break are kept, and the break is one more problem. */
export async function* untilUnreadable(read: ItemSource): AsyncGenerator<Item[]> {
  let lastLine: number | undefined;
  try {
    for await (const items of read()) {
      lastLine = items.at(-1)?.line ?? lastLine;
      yield items;
    }
  } catch (error) {
    if (!isUserError(error) || lastLine === undefined) throw error;
    yield [{ line: lastLine + 1, problem: `${error.message} Nothing after this was read.` }];
  }
}

/** Reads the whole input once more: a single 25/03 shows that 04/03 is day first, unless there is an 03/25 as well. */
async function orderShownIn(read: ItemSource, { mapping, clues: earlier }: Conversion): Promise<DateOrder | undefined> {
  const mapRow = rowMapper(mapping);
  const clues = new Set(earlier);
  for await (const items of untilUnreadable(read)) {
    for (const item of items) {
      const mapped = "row" in item ? mapRow(item.row) : item;
      if ("fields" in mapped) addClues(clues, mapped.fields);
    }
  }
  return orderShownBy(clues);
}

/** A batch as several of at most `size` events. The last one carries everything but the other events. */
export function slicesOf(batch: Batch, size: number): Batch[] {
  const total = Math.ceil(batch.events.length / size);
  if (total <= 1) return [batch];
  return Array.from({ length: total }, (_, index) => ({
    ...(index === total - 1 ? batch : emptyBatch()),
    events: batch.events.slice(index * size, (index + 1) * size),
  }));
}
