import type { Mapping } from "@/lib/model/config/sources";
import type { Row } from "@/lib/model/rows/columns";
import { columnReader, columnsOf, isRow, stepsOf } from "@/lib/model/rows/columns";
import { columnsFound } from "./explain";

/** What the rows so far show to be left out of their events, though none was refused for it. */
export interface Unread {
  /** The entries of `map` that found nothing in any row. */
  absent: { field: string; column: string }[];
  /** Those of the first row. */
  columns: string[];
  /** Anything else that was left out, as sentences. */
  warnings: string[];
}

/** Watches an input's rows. It costs next to nothing once each mapped column has been seen. */
export class UnreadWatch {
  readonly warnings = new Set<string>();
  private columns?: string[];
  private sought;
  private indexed;

  constructor({ map = {} }: Mapping) {
    this.sought = Object.entries(map)
      .filter(([, column]) => column !== "")
      .map(([field, column]) => ({ field, column, read: columnReader(column) }));
    this.indexed = Object.values(map).flatMap((path) => {
      const steps = stepsOf(path);
      const list = steps
        .slice(
          0,
          Math.max(
            0,
            steps.findIndex((step) => /^\d+$/.test(step)),
          ),
        )
        .join(".");
      return list ? { list, read: columnReader(list) } : [];
    });
  }

  see(row: Row): void {
    this.columns ??= this.sought.length > 0 ? columnsOf(row) : [];
    for (const { list, read } of this.indexed) {
      const items = read(row);
      if (Array.isArray(items) && isRow(items[1])) {
        this.warnings.add(
          `Only one item of the list ${list} was read from each row. To read them all, map ${list}.* in place of its number.`,
        );
      }
    }
    if (this.sought.length > 0) this.sought = this.sought.filter(({ read }) => read(row) === undefined);
  }

  /** Nothing before the first row. */
  get unread(): Unread | undefined {
    const { columns } = this;
    return (
      columns && {
        absent: this.sought.map(({ field, column }) => ({ field, column })),
        columns,
        warnings: [...this.warnings],
      }
    );
  }
}

/** A column is absent from an import only if it is from all of its files. */
export function mergeUnread(earlier?: Unread, later?: Unread): Unread | undefined {
  if (!earlier || !later) return earlier ?? later;
  const absent = earlier.absent.filter(({ field }) => later.absent.some((each) => each.field === field));
  return { absent, columns: earlier.columns, warnings: [...new Set([...earlier.warnings, ...later.warnings])] };
}

export function unreadWarnings(unread?: Unread): string[] {
  if (!unread) return [];
  const warnings = unread.absent.map(
    ({ field, column }) =>
      `No row that was read has a column ${column}, so ${field} is empty in all of them. ${columnsFound(unread.columns)}`,
  );
  return [...warnings, ...unread.warnings];
}
