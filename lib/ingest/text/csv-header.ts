import { UserError } from "@/lib/errors";
import { columnKey, columnReader, stepsOf } from "@/lib/ingest/row/columns";
import { noColumn } from "@/lib/ingest/row/explain";
import { FIELD_BY_KEY } from "@/lib/ingest/row/fields";
import { readTime } from "@/lib/ingest/row/time";
import { shellWord } from "@/lib/ingest/row/values";
import type { Mapping } from "@/lib/ingest/settings";
import { distinctNames } from "./csv";

/** Refuses a table whose header shows that it would be misread, before any of it is stored. */
export function checkHeader(cells: string[], { map = {} }: Mapping): void {
  if (cells.some(isTime) && !cells.some((cell) => FIELD_BY_KEY.has(columnKey(cell)))) {
    throw new UserError(
      "It has no header: the line that should name the columns holds a time. If rotation removed the header, put it back.",
    );
  }
  const columns = distinctNames(cells);
  const row = Object.fromEntries(columns.map((column) => [column, ""]));
  // A dotted path may reach into JSON in a cell, which a header cannot show.
  const isFound = (path: string) => [path, stepsOf(path)[0] ?? ""].some((name) => columnReader(name)(row) === "");
  const absent = Object.entries(map).filter(([, column]) => column !== "" && !isFound(column));
  if (absent.length === 0) return;
  const emptied = absent.map(([field]) => `--map ${shellWord(`${field}=`)}`).join(" ");
  const names = absent.map(([, column]) => column);
  throw new UserError(`${noColumn(names, columns)} Correct the mapping, or do without the column by ${emptied}`);
}

export function isTime(cell: string): boolean {
  const time = readTime(cell);
  return !("fault" in time) || time.needsOrder === true;
}
