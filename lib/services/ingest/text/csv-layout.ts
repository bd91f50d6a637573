import { columnKey } from "@/lib/model/rows/columns";
import { FIELD_BY_KEY } from "@/lib/model/rows/fields";
import { type CsvRecord, CsvRecords } from "./csv-records";

export interface CsvLayout {
  delimiter: string;
  /** What ends a line. */
  terminator: "\n" | "\r";
  header: CsvRecord;
}

const DELIMITERS = [",", ";", "\t", "|"];
const SAMPLE_LINES = 200;
const HEADER_WITHIN = 20;

/** Finds the separator and the header, which may sit below a title. */
export function csvLayout(head: string): CsvLayout | undefined {
  const terminator = /\r(?!\n)/.test(head.slice(0, 4096)) && !/^[^\r]*\r?\n/.test(head) ? "\r" : "\n";
  const sample = head.split(terminator, SAMPLE_LINES);
  const candidates = DELIMITERS.flatMap((delimiter) => {
    const records = recordsOf(sample, delimiter);
    return records.slice(0, HEADER_WITHIN).map((header, index) => {
      return { delimiter, header, score: headerScore(header.cells, records.slice(index + 1)) };
    });
  });
  // Splitting on decimal commas also gives a table, but a narrower one with no header, so the widest wins.
  const [best] = candidates
    .filter(({ score }) => score > 0)
    .sort(
      (a, b) => b.score - a.score || b.header.cells.length - a.header.cells.length || a.header.line - b.header.line,
    );
  return best && { delimiter: best.delimiter, header: best.header, terminator };
}

export function isBlank(cells: string[]): boolean {
  return cells.every((cell) => cell.trim() === "");
}

export function recordsOf(sample: string[], delimiter: string): CsvRecord[] {
  const records = new CsvRecords(delimiter);
  const found = [...sample.flatMap((text, index) => [...records.add({ line: index + 1, text })]), ...records.flush()];
  return found.filter((record): record is CsvRecord => "cells" in record && !isBlank(record.cells));
}

/**
 * A header is as wide as the rows below it, and names most of its columns, unlike a title that a spreadsheet padded.
 * A line that names several of our own fields, and holds no value, is surer still.
 */
function headerScore(cells: string[], below: CsvRecord[]): number {
  const names = cells.filter((cell) => cell.trim() !== "");
  const fields = names.filter((name) => FIELD_BY_KEY.has(columnKey(name))).length;
  const fitting = below.filter((record) => record.cells.length === cells.length).length;
  const holdsValues = names.some((name) => /^\s*\d[\d\s.,:/TZ+-]*$/.test(name));
  if (fields >= 2 && !holdsValues) return 2 + fields;
  if (cells.length === 1) return fields === 1 ? 0.5 : 0;
  const fits = fitting * 2 >= below.length && (fitting > 0 || fields > 0);
  return fits && names.length * 2 > cells.length ? 1 : 0;
}
