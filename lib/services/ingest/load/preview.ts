import { sumOf } from "@/lib/base/collections";
import type { Mapping } from "@/lib/model/config/sources";
import type { NewEvent } from "@/lib/model/events/leaf";
import type { Row } from "@/lib/model/rows/columns";
import { columnsOf } from "@/lib/model/rows/columns";
import { fieldChoices, type RowType } from "@/lib/model/rows/fields";
import { OUTCOME_WORDS, wordKey } from "@/lib/model/rows/words";
import { Occurrences } from "@/lib/store/imports/occurrences";
import type { Store } from "@/lib/store/store";
import type { Input } from "../input/reader";
import { BATCH_TEXT, type Batch, batches, fannedOut, type ItemSource, untilUnreadable } from "../row/batches";
import type { Conversion } from "../row/converter";
import { rowMapper } from "../row/mapper";
import { unreadWarnings } from "../row/unread";
import { cannotRead, conversionFor, type PlannedPart, planPart, type ReadOptions } from "./plan";

export type PreviewRow = { line: number } & (
  | { event: { type: string; at: string } & Record<string, unknown> }
  | { message: string }
);

export interface Preview {
  file: string;
  format: string;
  columns: string[];
  /** That of the first row. */
  type: RowType;
  /** The fields that this type needs and that no row has. */
  missing: string[];
  unknown_words: string[];
  rows: PreviewRow[];
  /** Of the rows that were tried, which are all of them if `complete`. */
  readable: number;
  skipped: number;
  refused: number;
  complete: boolean;
  warnings: string[];
}

const TRIED_ROWS = 2000;
const SHOWN_EVENTS = 8;
const SHOWN_CAUSES = 5;
const LISTED_COLUMNS = 200;
const LISTED_WORDS = 10;

/** How the first rows of an input would be read. Nothing is stored. */
export async function preview(store: Store, input: Input, options: ReadOptions): Promise<Preview> {
  const conversion = conversionFor(store, options);
  return previewItems(await planPart(input, conversion), conversion);
}

export async function previewItems({ file, format, read }: PlannedPart, conversion: Conversion): Promise<Preview> {
  const all = batches(read, conversion, new Occurrences().next, TRIED_ROWS);
  try {
    const { events, refused, skipped, unread, isLast }: Batch = (await all.next()).value;
    const causes = refused.filter(
      (row, index) => refused.findIndex((other) => other.message === row.message) === index,
    );
    const refusals = causes.slice(0, SHOWN_CAUSES).map(({ line, message }) => ({ line, message }));
    return {
      file,
      format,
      ...outline(await firstRows(fannedOut(read, conversion.mapping)), conversion.mapping),
      rows: [...events.slice(0, SHOWN_EVENTS).map(previewRow), ...refusals].sort((a, b) => a.line - b.line),
      readable: events.length,
      skipped: sumOf(Object.values(skipped), (count) => count),
      refused: refused.length,
      complete: isLast,
      warnings: unreadWarnings(unread),
    };
  } catch (error) {
    throw cannotRead(file, error);
  } finally {
    await all.return(undefined);
  }
}

function previewRow({ line = 0, type, at, data, text }: NewEvent): PreviewRow {
  const { reason } = text as { reason?: string };
  const fields = { ...data, reason: (data as Row).reason ?? reason?.slice(0, 200) };
  return { line, event: { type, at: new Date(at).toISOString(), ...fields } };
}

/** What the pickers need to know. */
function outline(rows: Row[], mapping: Mapping): Pick<Preview, "columns" | "type" | "missing" | "unknown_words"> {
  const mapped = rows.map(rowMapper(mapping)).filter((each) => "fields" in each);
  const type = mapped[0]?.type ?? mapping.type ?? "verdict";
  const { required } = fieldChoices()[type];
  const unknown = Object.entries(OUTCOME_WORDS)
    .filter(([field]) => required.includes(field))
    .flatMap(([field, words]) => mapped.map(({ fields }) => fields[field]).filter((word) => !words.has(wordKey(word))))
    .filter((word) => word !== undefined && typeof word !== "object" && !/^-?\d*\.\d+$/.test(String(word)));
  return {
    columns: [...new Set(rows.flatMap((row) => columnsOf(row)))].slice(0, LISTED_COLUMNS),
    type,
    missing: required.filter((field) => mapped.every(({ fields }) => fields[field] === undefined)),
    unknown_words: [...new Set(unknown.map((word) => String(word).trim().slice(0, 100)))].slice(0, LISTED_WORDS),
  };
}

async function firstRows(read: ItemSource): Promise<Row[]> {
  const rows: Row[] = [];
  let [seen, size] = [0, 0];
  for await (const items of untilUnreadable(read)) {
    for (const item of items) {
      if ("row" in item) {
        rows.push(item.row);
        size += item.raw?.length ?? 0;
      }
      if (++seen >= TRIED_ROWS || size >= BATCH_TEXT) return rows;
    }
  }
  return rows;
}
