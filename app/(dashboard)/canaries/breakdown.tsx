import { Legend } from "@/app/_components/chart";
import { Disclosure } from "@/app/_components/disclosure";
import { Rate } from "@/app/_components/figures";
import { Card } from "@/app/_components/section";
import { type Column, Table } from "@/app/_components/table";
import { spanName, words } from "@/lib/base/format";
import type { breakdownOf, CategoryCatch, PeriodCatch } from "@/lib/figures/canaries/breakdown";
import { CatchChart } from "./catch-chart";
import { CaughtOf, type Scope } from "./count-link";

/** Catch over time, and by category of defect. */
export function Breakdown({ breakdown, scope }: { breakdown: ReturnType<typeof breakdownOf>; scope: Scope }) {
  const { categories, periods, unit } = breakdown;
  const hasClaim = periods.some(({ claimed }) => claimed !== null);
  return (
    <div className="grid items-start gap-3 lg:grid-cols-2">
      <Card title={`Catch by ${unit}`}>
        <CatchChart periods={periods} />
        <Legend
          entries={[
            { label: "Caught", swatch: "size-2 rounded-full bg-ink" },
            { label: "95% interval", swatch: "h-3 w-2 bg-ink/15" },
            ...(hasClaim ? [{ label: "Claimed", swatch: "w-4 border-bad border-t-2 border-dashed" }] : []),
          ]}
        />
        <Disclosure summary="The same as a table">
          <Table<PeriodCatch>
            compact
            label={`Catch by ${unit}`}
            rows={periods.toReversed()}
            rowKey={({ from }) => from}
            columns={[
              { header: "Days", cell: spanName },
              ...catchColumns<PeriodCatch>(({ from, to }) => ({
                maker: scope.maker,
                checker: scope.checker,
                checker_version: scope.checker_version,
                from,
                to,
              })),
            ]}
          />
        </Disclosure>
      </Card>
      <Table<CategoryCatch>
        compact
        label="Catch by kind of fault, weakest first"
        rows={categories}
        empty="No known-bad canary has been decided since then."
        rowKey={({ category }) => category}
        columns={[
          { header: "Kind of fault", cell: ({ category }) => words(category) },
          ...catchColumns<CategoryCatch>(({ category }) => ({ ...scope, category })),
        ]}
      />
    </div>
  );
}

function catchColumns<Row extends CategoryCatch | PeriodCatch>(scopeOf: (row: Row) => Scope): Column<Row>[] {
  return [
    {
      header: "Caught",
      numeric: true,
      cell: (row) => <CaughtOf caught={row.caught} bad={row.bad} scope={scopeOf(row)} />,
    },
    { header: "Catch rate", numeric: true, cell: (row) => <Rate value={row.catch} /> },
  ];
}
