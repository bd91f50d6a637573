import clsx from "clsx";
import type { Key, ReactNode } from "react";

export interface Column<Row> {
  /** Also labels the cell where rows are stacked. */
  header: string;
  cell: (row: Row) => ReactNode;
  /** Right-aligned and never wrapped. */
  numeric?: boolean;
  /** Takes a whole line where rows are stacked, as the first column does: for sentences. */
  wide?: boolean;
  /** Shows the header to screen readers only: for a column of buttons. */
  hideHeader?: boolean;
  /** Drawn in place of the header's text, such as a sort link. */
  control?: ReactNode;
  sorted?: "ascending" | "descending";
  className?: string;
}

interface TableProps<Row> {
  /** Names the table for screen readers. */
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row, index: number) => Key;
  /** Said in place of the table when there are no rows. */
  empty?: ReactNode;
  /** Keeps the columns on a phone, where they would be stacked: for a few short numbers. */
  compact?: boolean;
}

/** A table in its own box. On a phone each row becomes a block of labelled values; long names wrap. */
export function Table<Row>({ label, columns, rows, rowKey, empty = "Nothing here.", compact }: TableProps<Row>) {
  if (rows.length === 0) return <div className="card px-4 py-6 text-center text-muted">{empty}</div>;
  return (
    <ScrollArea label={label} className="card">
      <table className={clsx("data-table", !compact && "data-table-stacks")}>
        <caption className="sr-only">{label}</caption>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.header} scope="col" aria-sort={column.sorted} data-numeric={column.numeric}>
                {column.control ?? <span className={clsx(column.hideHeader && "sr-only")}>{column.header}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey(row, index)}>
              {columns.map((column, position) => (
                <td
                  key={column.header}
                  data-label={position === 0 || column.hideHeader ? undefined : column.header}
                  data-numeric={column.numeric}
                  data-wide={position === 0 || column.wide || column.hideHeader || undefined}
                  className={column.className}
                >
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollArea>
  );
}

/** Scrolls what is too wide for the page, by keyboard too. */
export function ScrollArea({ label, className, children }: { label: string; className?: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset would not shrink, and a landmark for each table is noise
    <div
      role="group"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari scrolls by keyboard only what can take focus
      tabIndex={0}
      className={clsx("relative min-w-0 overflow-auto print:max-h-none print:overflow-visible", className)}
    >
      {children}
    </div>
  );
}
