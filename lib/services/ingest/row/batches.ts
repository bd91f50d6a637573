import { isUserError } from "@/lib/base/errors";
import type { Mapping } from "@/lib/model/config/sources";
import type { Row } from "@/lib/model/rows/columns";
import { addClues, type DateOrder, orderShownBy } from "@/lib/model/rows/date-order";
import type { TableHeader } from "@/lib/store/imports/readings";
import { PLAIN_FORMATS, rowKey } from "@/lib/store/imports/row-keys";
import { InvalidTable } from "../input/decode";
import { MIB } from "../input/limits";
import type { Item, RowItem } from "../input/reader";
import type { Converted } from "./converter";
import { type Conversion, type Occurrence, type RowEvent, rowConverter } from "./converter";
import { fanOut } from "./fan-out";
import { rowMapper } from "./mapper";
import { type Unread, UnreadWatch } from "./unread";

/** What is stored at once, or not at all. */
export interface Batch {
  events: RowEvent[];
  refused: Refusal[];
  /** How many records held no event, by reason. */
  skipped: Record<string, number>;
  /** Of this batch and those before it. */
  unread?: Unread;
  /** The header of its rows, where they are a table's, and the order of day and month that their file showed. */
  table?: TableHeader;
  order?: DateOrder;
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
  sheetRow?: number;
  /** Its row's key, and as much as could be read of what it is about. */
  about?: { row: string; type: string; checker?: unknown };
}

export interface BatchOptions {
  maxItems?: number;
  /** Sees each row, and what became of it. */
  observe?(item: RowItem, result: Converted): void;
}

/** Gives the same items each time that it is called. */
export type ItemSource = () => AsyncIterable<Item[]> | Iterable<Item[]>;

const BATCH_ITEMS = 10_000;
export const BATCH_TEXT = 8 * MIB;

/** Turns items into events and refusals, in batches of bounded size. It always gives a last batch, even an empty one. */
export async function* batches(
  source: ItemSource,
  conversion: Conversion,
  occurrence: Occurrence,
  { maxItems = BATCH_ITEMS, observe }: BatchOptions = {},
): AsyncGenerator<Batch> {
  const read = fannedOut(source, conversion.mapping);
  let convert = rowConverter(conversion, occurrence);
  const watch = new UnreadWatch(conversion.mapping);
  let isOrderSought = false;
  let order: DateOrder | undefined;
  let batch = emptyBatch();
  let [size, textSize] = [0, 0];
  const keyOf = rowKeyer(conversion);
  for await (const items of untilUnreadable(read)) {
    for (const item of items) {
      const { raw, row, sheetRow, table = batch.table } = item as Partial<RowItem>;
      if (size > 0 && batch.table && table !== batch.table) {
        yield { ...batch, order, unread: watch.unread };
        batch = emptyBatch();
        [size, textSize] = [0, 0];
      }
      batch.table = table;
      let result: Converted = "row" in item ? convert(item) : item;
      if ("needsOrder" in result && result.needsOrder && !isOrderSought) {
        isOrderSought = true;
        order = await orderShownIn(read, conversion);
        const mapping = { ...conversion.mapping, date_order: order };
        convert = rowConverter({ ...conversion, mapping }, occurrence);
        result = convert(item as RowItem);
      }
      if (row) watch.see(row, result);
      if (row) observe?.(item as RowItem, result);
      const key = row && !("skipped" in result) ? keyOf(row, raw) : undefined;
      for (const each of "label" in result && result.label ? [result, result.label] : [result]) {
        if ("event" in each) {
          each.event.row = key;
          batch.events.push(each.event);
        } else if ("skipped" in each) batch.skipped[each.skipped] = (batch.skipped[each.skipped] ?? 0) + 1;
        else {
          const about = key
            ? { row: key, type: each.mapped?.type ?? "verdict", checker: each.mapped?.fields.checker }
            : undefined;
          batch.refused.push({ line: item.line, message: each.problem, raw, row, order, sheetRow, about });
        }
      }
      textSize += (raw?.length ?? 0) + (typeof row?.content === "string" ? row.content.length : 0);
      if (++size < maxItems && textSize < BATCH_TEXT) continue;
      yield { ...batch, order, unread: watch.unread };
      batch = emptyBatch();
      [size, textSize] = [0, 0];
    }
  }
  yield { ...batch, order, unread: watch.unread, isLast: true };
}

/** In another tool's format, an event's fields also come from outside the text that it keeps. */
function rowKeyer({ secret, format = "json" }: Conversion): (row: Row, raw?: string) => string {
  const isPlain = PLAIN_FORMATS.includes(format);
  return (row, raw) => rowKey(secret, isPlain && raw ? raw : JSON.stringify(row));
}

/** The same source with one row for each event, still a handful at a time. */
function fannedOut(read: ItemSource, mapping: Mapping): ItemSource {
  const partsOf = fanOut(mapping);
  return async function* () {
    for await (const items of read()) {
      let handful: Item[] = [];
      for (const item of items) {
        for (const part of partsOf(item)) {
          const { table, sheetRow } = item as Partial<RowItem>;
          if (handful.push(part === item ? part : { ...part, table, sheetRow }) < 1000) continue;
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
    if (!isUserError(error) || error instanceof InvalidTable || lastLine === undefined) throw error;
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

/**
 * A batch as several, each of about as many events and refusals as `size` gives when its turn comes. What one row gave
 * stays together. The last one carries the batch's other facts.
 */
export function* slicesOf(batch: Batch, size: () => number): Generator<Batch> {
  const { events, refused, table, order } = batch;
  const continuesRow = (index: number) => {
    const [before, event] = [events[index - 1], events[index]];
    return event?.row !== undefined && event.row === before?.row && event.line === before.line;
  };
  for (let event = 0, refusal = 0; ; ) {
    const [firstEvent, firstRefusal] = [event, refusal];
    let room = size();
    if (events.length - event + refused.length - refusal <= room) [event, refusal] = [events.length, refused.length];
    for (let line: number | undefined; event < events.length || refusal < refused.length; room--) {
      const next = refused[refusal];
      const isRefusal = next !== undefined && next.line < (events[event]?.line ?? Number.POSITIVE_INFINITY);
      const isSameRow = continuesRow(event) || (next !== undefined && next.line === line);
      if (room <= 0 && !isSameRow) break;
      line = isRefusal ? refused[refusal++]?.line : events[event++]?.line;
    }
    const rows = { events: events.slice(firstEvent, event), refused: refused.slice(firstRefusal, refusal) };
    const isEnd = event === events.length && refusal === refused.length;
    yield { ...(isEnd ? batch : { ...emptyBatch(), table, order }), ...rows };
    if (isEnd) return;
  }
}

export function sizeOf({ events, refused }: Batch): number {
  return events.length + refused.length;
}
