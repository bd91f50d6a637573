import type { ReactNode } from "react";
import { Pager } from "./pager";

const PAGE_SIZE = 50;

/** Draws one page of a list that is held whole, with its Pager. A page past the end shows the last. */
export function Paged<Row>({
  rows,
  page,
  children,
}: {
  rows: Row[];
  page: number;
  children: (rows: Row[]) => ReactNode;
}) {
  const shown = Math.max(1, Math.min(page, Math.ceil(rows.length / PAGE_SIZE)));
  return (
    <>
      {children(rows.slice((shown - 1) * PAGE_SIZE, shown * PAGE_SIZE))}
      <Pager page={shown} size={PAGE_SIZE} total={rows.length} />
    </>
  );
}
