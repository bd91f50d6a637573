import type { Mapping } from "@/lib/model/config/sources";
import type { Row } from "@/lib/model/rows/columns";
import { columnReader, columnsOf } from "@/lib/model/rows/columns";
import { columnsFound } from "./explain";

/** What the rows so far show to be left out of their events, though none was refused for it. */
export interface Unread {
  /** The entries of `map` that found nothing in any row. */
  absent: { field: string; column: string }[];
  /** Those of the first row. */
  columns: string[];
  /** Where verdicts also held a truth, the flag that reads them as labels. */
  labelsBy?: string;
}

/** Watches an input's rows. It costs next to nothing once each mapped column has been seen. */
export class UnreadWatch {
  labelsBy?: string;
  private columns?: string[];
  private sought;

  constructor({ map = {} }: Mapping) {
    this.sought = Object.entries(map)
      .filter(([, column]) => column !== "")
      .map(([field, column]) => ({ field, column, read: columnReader(column) }));
  }

  see(row: Row): void {
    this.columns ??= this.sought.length > 0 ? columnsOf(row) : [];
    if (this.sought.length > 0) this.sought = this.sought.filter(({ read }) => read(row) === undefined);
  }

  /** Nothing before the first row. */
  get unread(): Unread | undefined {
    const { columns, labelsBy } = this;
    return columns && { absent: this.sought.map(({ field, column }) => ({ field, column })), columns, labelsBy };
  }
}

/** A column is absent from an import only if it is from all of its files. */
export function mergeUnread(earlier?: Unread, later?: Unread): Unread | undefined {
  if (!earlier || !later) return earlier ?? later;
  const absent = earlier.absent.filter(({ field }) => later.absent.some((each) => each.field === field));
  return { absent, columns: earlier.columns, labelsBy: earlier.labelsBy ?? later.labelsBy };
}

export function unreadWarnings(unread?: Unread): string[] {
  if (!unread) return [];
  const warnings = unread.absent.map(
    ({ field, column }) =>
      `No row that was read has a column ${column}, so ${field} is empty in all of them. ${columnsFound(unread.columns)}`,
  );
  if (unread.labelsBy) {
    warnings.push(
      `Verdicts here also hold a truth, which a verdict does not keep. To add the labels, load the file again with ${unread.labelsBy}. Each needs a proposal.`,
    );
  }
  return warnings;
}
