import { UserError } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import type { Row } from "@/lib/model/rows/columns";
import type { Item, ProblemItem, Reader } from "../input/reader";
import { csvLayout, isBlank } from "./csv-layout";
import { type CsvRecord, CsvRecords } from "./csv-records";
import { lines } from "./lines";

/** A table with a header, separated by commas, semicolons, tabs or bars. */
export const csvReader: Reader = {
  name: "csv",
  recognises: ({ text }) => csvLayout(text) !== undefined,
  async *read(input, { head }) {
    const layout = csvLayout(head.text);
    if (!layout) throw new UserError("No header was found. A CSV file needs a line that names its columns.");
    const { header, delimiter, terminator } = layout;
    const records = new CsvRecords(delimiter);
    records.width = header.cells.length;
    const toItems = itemsUnder(header);
    for await (const pieces of lines(input.open(), { terminator: terminator.charCodeAt(0) })) {
      const items: Item[] = [];
      for (const piece of pieces) {
        if (piece.line < header.line) {
          if ("problem" in piece || /[^\s,;|"]/.test(piece.text)) items.push({ line: piece.line, skipped: TITLE });
        } else if ("text" in piece) toItems(records.add(piece), items);
        else toItems([...records.flush(), piece], items);
      }
      yield items;
    }
    yield toItems(records.flush(), []);
  },
};

export const TITLE = "above the header";

export function itemsUnder(header: CsvRecord) {
  const columns = distinctNames(header.cells);
  const named = header.cells.findLastIndex((cell) => cell.trim() !== "") + 1;
  return (records: Iterable<CsvRecord | ProblemItem>, items: Item[]): Item[] => {
    for (const record of records) {
      if ("problem" in record) items.push(record);
      // Files that were joined with `cat` repeat their header.
      else if (record.raw !== header.raw && !isBlank(record.cells)) items.push(itemOf(record, columns, named));
    }
    return items;
  };
}

function itemOf({ line, raw, cells }: CsvRecord, columns: string[], named: number): Item {
  if (cells.length < named || (cells.length > columns.length && !isBlank(cells.slice(columns.length)))) {
    const cause = cells.length < named ? "It may be cut short" : "A cell that holds the separator needs quotes";
    return { line, raw, problem: `The row has ${counted(cells.length, "cell")} and the header ${named}. ${cause}.` };
  }
  const row: Row = {};
  columns.forEach((column, index) => {
    row[column] = cells[index];
  });
  return { line, row, raw };
}

/** A repeated name gains an underscore. It still names the same field, so a row whose two cells differ is refused. */
export function distinctNames(cells: string[]): string[] {
  const seen = new Set<string>();
  return cells.map((cell, index) => {
    let name = cell.trim() || `column ${index + 1}`;
    if (seen.has(name)) name += "_";
    if (seen.has(name)) name = `column ${index + 1}`;
    seen.add(name);
    return name;
  });
}
