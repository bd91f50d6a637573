import type { Mapping } from "@/lib/model/config/sources";
import { columnKey } from "@/lib/model/rows/columns";
import { FIELDS } from "@/lib/model/rows/fields";
import type { Head } from "../input/reader";
import { isTime } from "../text/csv-header";
import { csvLayout, recordsOf } from "../text/csv-layout";
import { looksLikeJson } from "../text/json";

/**
 * A program that writes its header once goes on without one after its log is truncated. Where a file starts so, gives
 * a head that shows the earlier header alone.
 */
export function inheritedHead({ text }: Head, { map = {} }: Mapping, earlier?: string): Head | undefined {
  if (earlier === undefined) return undefined;
  // The header is given twice, since a header is recognised only above a row of the same width.
  const standIn = `${earlier}\n${earlier}\n`;
  const layout = csvLayout(standIn);
  if (!layout || looksLikeJson(text)) return undefined;
  const names = new Set(layout.header.cells.map(columnKey).filter(Boolean));
  const wanted = new Set([...FIELDS, ...Object.values(map)].map(columnKey).filter(Boolean));
  const isHeader = (cells: string[]) => {
    const among = (keys: Set<string>) => cells.filter((cell) => keys.has(columnKey(cell))).length;
    return among(names) * 2 > names.size || (among(wanted) >= 2 && !cells.some(isTime));
  };

  const own = csvLayout(text)?.header;
  if (own && isHeader(own.cells)) {
    // A restart of the program may write the header below the first rows, which are then no title.
    const [first] = recordsOf(text.split("\n", own.line - 1), layout.delimiter);
    const filled = first?.cells.filter((cell) => cell.trim() !== "").length ?? 0;
    if (first?.cells.length !== layout.header.cells.length || filled < Math.min(3, names.size)) return undefined;
  }
  return { text: standIn, bytes: Buffer.from(standIn) };
}
