import type { NewEvent } from "@/lib/ledger/event-type";
import type { Store } from "@/lib/store/store";
import { batches, untilUnreadable } from "./batches";
import { Occurrences } from "./occurrences";
import { cannotRead, conversionFor, type PlannedPart, planPart, type ReadOptions } from "./plan";
import type { Input, Item } from "./reader";
import { columnsOf } from "./row/columns";
import type { Conversion } from "./row/converter";

export type PreviewRow = { line: number } & (
  | { event: { type: string; at: string } & Record<string, unknown> }
  | { message: string }
);

export interface Preview {
  file: string;
  format: string;
  columns: string[];
  rows: PreviewRow[];
  /** Of the rows that were tried, which are all of them if `complete`. */
  readable: number;
  skipped: number;
  refused: number;
  complete: boolean;
}

const TRIED_ROWS = 2000;
const SHOWN_EVENTS = 10;
const SHOWN_REFUSALS = 5;
const SAMPLED_ROWS = 200;
const LISTED_COLUMNS = 200;

/** How the first rows of an input would be read. Nothing is stored. */
export async function preview(store: Store, input: Input, options: ReadOptions): Promise<Preview> {
  const conversion = conversionFor(store, options);
  return previewItems(await planPart(input, conversion), conversion);
}

export async function previewItems({ file, format, read }: PlannedPart, conversion: Conversion): Promise<Preview> {
  try {
    for await (const { events, refused, skipped, isLast } of batches(
      read,
      conversion,
      new Occurrences().next,
      TRIED_ROWS,
    )) {
      const refusals = refused.slice(0, SHOWN_REFUSALS).map(({ line, message }) => ({ line, message }));
      return {
        file,
        format,
        columns: await firstColumns(untilUnreadable(read)),
        rows: [...events.slice(0, SHOWN_EVENTS).map(previewRow), ...refusals].sort((a, b) => a.line - b.line),
        readable: events.length,
        skipped: Object.values(skipped).reduce((sum, count) => sum + count, 0),
        refused: refused.length,
        complete: isLast,
      };
    }
  } catch (error) {
    throw cannotRead(file, error);
  }
  throw new Error("An input always gives a batch");
}

function previewRow({ line = 0, type, at, data, text }: NewEvent): PreviewRow {
  const { reason } = text as { reason?: string };
  return { line, event: { type, at: new Date(at).toISOString(), reason: reason?.slice(0, 200), ...data } };
}

async function firstColumns(source: AsyncIterable<Item[]>): Promise<string[]> {
  const columns = new Set<string>();
  let sampled = 0;
  for await (const items of source) {
    for (const item of items.slice(0, SAMPLED_ROWS)) {
      if ("row" in item) for (const column of columnsOf(item.row)) columns.add(column);
    }
    sampled += items.length;
    if (sampled >= SAMPLED_ROWS) break;
  }
  return [...columns].slice(0, LISTED_COLUMNS);
}
