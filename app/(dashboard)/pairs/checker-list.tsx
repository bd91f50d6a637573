import Link from "next/link";
import { CountLink } from "@/app/_components/figures";
import { Paged } from "@/app/_components/paged";
import { PairState } from "@/app/_components/pair-state";
import { type Column, Table } from "@/app/_components/table";
import type { Window } from "@/lib/base/window";

import type { PairsQuery } from "@/lib/figures/wording/list";
import type { CheckerReport } from "@/lib/model/report";
import { floorColumns } from "./floor-columns";
import type { HrefWith } from "./state-filter";

interface CheckerListProps {
  rows: CheckerReport[];
  query: PairsQuery;
  window: Window;
  hrefWith: HrefWith;
}

export function CheckerList({ rows, query, window, hrefWith }: CheckerListProps) {
  const pairsOf = (checker: string) => hrefWith({ view: undefined, show: undefined, q: undefined, checker });
  const columns: Column<CheckerReport>[] = [
    {
      header: "Checker",
      cell: ({ checker }) => (
        <Link href={pairsOf(checker)} prefetch={false} className="font-medium underline-offset-[3px] hover:underline">
          {checker}
        </Link>
      ),
    },
    { header: "Worst state", cell: ({ state }) => <PairState state={state} /> },
    {
      header: "Makers",
      numeric: true,
      cell: (row) => <CountLink count={row.makers.length} href={pairsOf(row.checker)} />,
    },
    ...floorColumns<CheckerReport>((row) => [row, { checker: row.checker, ...window }]),
  ];
  return (
    <>
      <p className="max-w-3xl text-muted text-sm">
        Each checker that has several makers, with all its verdicts together, against the lowest of their floors. Thin
        pairs that settle nothing alone can settle it here. A checker is never shown as better than its worst pair.
      </p>
      <Paged rows={rows} page={query.page}>
        {(shown) => (
          <Table
            label="Checkers"
            columns={columns}
            rows={shown}
            rowKey={({ checker }) => checker}
            empty={query.q ? "No checker with several makers fits this filter." : "No checker has more than one maker."}
          />
        )}
      </Paged>
    </>
  );
}
