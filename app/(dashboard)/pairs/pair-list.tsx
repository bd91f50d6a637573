import { ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-react";
import Link from "next/link";
import { AxesFigure, AxesLegend } from "@/app/_components/axes-figure";
import { Disclosure } from "@/app/_components/disclosure";
import { Rate, Unknown } from "@/app/_components/figures";
import { Paged } from "@/app/_components/paged";
import { PairName } from "@/app/_components/pair-name";
import { PairState } from "@/app/_components/pair-state";
import { Sentences } from "@/app/_components/sentences";
import { type Column, Table } from "@/app/_components/table";
import { Tabs } from "@/app/_components/tabs";
import { Term } from "@/app/_components/term";
import { dayName, percent } from "@/lib/base/format";
import { pairHref } from "@/lib/base/links";
import { measuredCatch } from "@/lib/figures/canaries/claim";
import { beforeAndNow, type MeasureRow } from "@/lib/figures/wording/before-and-now";
import { type PairsQuery, type Sort, sortPairs } from "@/lib/figures/wording/list";
import { AXES } from "@/lib/model/config/axes";
import { floorOf, pairKey } from "@/lib/model/config/pairs";
import type { GlossaryTerm } from "@/lib/model/glossary";
import type { PairReport } from "@/lib/model/report";
import { tabHref } from "../pair/tabs";
import type { HrefWith } from "./state-filter";

interface PairListProps {
  rows: PairReport[];
  query: PairsQuery;
  hrefWith: HrefWith;
}

/** By a column's header: what it sorts by, and the word that it explains. */
const HEADERS: Record<string, { sort?: Sort; term?: GlossaryTerm }> = {
  Pair: { sort: "name" },
  State: { sort: "state" },
  Disagreement: { sort: "rate", term: "disagreement" },
  Floor: { sort: "floor", term: "floor" },
  "Catch rate": { sort: "catch", term: "catch_rate" },
  "False rejections": { term: "false_rejections" },
  Independence: { sort: "independence", term: "independence" },
};

export function PairList({ rows, query, hrefWith }: PairListProps) {
  const { week, from, to } = query;
  const measured: Column<PairReport>[] = [
    { header: "Catch rate", numeric: true, cell: (pair) => <Catch pair={pair} /> },
    { header: "False rejections", numeric: true, cell: (pair) => <FalseRejections pair={pair} /> },
  ];
  const columns: Column<PairReport>[] = [
    {
      header: "Pair",
      cell: (pair) => <PairName maker={pair.maker} checker={pair.checker} href={pairHref(pair, { week, from, to })} />,
    },
    { header: "State", cell: (pair) => <State pair={pair} /> },
    { header: "Disagreement", numeric: true, cell: (pair) => <Disagreement pair={pair} /> },
    {
      header: "Floor",
      numeric: true,
      cell: ({ claims }) => (claims ? percent(floorOf(claims)) : <Unknown>none</Unknown>),
    },
    ...(rows.some(({ current }) => measuredCatch(current)) ? measured : []),
    {
      header: "Independence",
      cell: (pair) => (
        <Link href={tabHref(pair, "independence", { week, from, to })} prefetch={false} className="inline-flex py-1">
          <AxesFigure of={[pair.independence.axes]} />
        </Link>
      ),
    },
  ];
  const sortHref = (sort: Sort) =>
    hrefWith({ sort, order: sort === query.sort && query.order === "asc" ? "desc" : undefined });
  const sorts = columns.flatMap(({ header }) => {
    const sort = HEADERS[header]?.sort;
    return sort ? { label: header, href: sortHref(sort), current: sort === query.sort } : [];
  });
  const headed = columns.map((column): Column<PairReport> => {
    const { header } = column;
    const { term } = HEADERS[header] ?? {};
    const sort = sorts.find(({ label }) => label === header);
    const Arrow = !sort?.current ? ChevronsUpDown : query.order === "asc" ? ArrowUp : ArrowDown;
    const control = (
      <span className="inline-flex min-h-6 items-center">
        {term ? <Term of={term}>{header}</Term> : header}
        {sort && (
          <Link
            href={sort.href}
            scroll={false}
            prefetch={false}
            aria-label={`Sort by ${header.toLowerCase()}`}
            className="-mr-4 p-1.5 hover:text-ink print:hidden"
          >
            <Arrow aria-hidden className="size-3" />
          </Link>
        )}
      </span>
    );
    const sorted = query.order === "asc" ? "ascending" : "descending";
    return { ...column, control, sorted: sort?.current ? sorted : undefined };
  });

  return (
    <>
      <div className="md:hidden print:hidden">
        <Disclosure summary="Sort by">
          <Tabs label="Sort by" tabs={sorts} />
        </Disclosure>
      </div>
      <Paged rows={sortPairs(rows, query)} page={query.page}>
        {(shown) => (
          <Table label="Pairs" columns={headed} rows={shown} rowKey={pairKey} empty="No pair fits this filter." />
        )}
      </Paged>
      <p className="flex flex-wrap gap-x-3 gap-y-1 text-muted text-xs">
        <span className="w-full">The six marks are {AXES.join(", ")}.</span>
        <AxesLegend />
      </p>
    </>
  );
}

function readingOf(pair: PairReport, measure: MeasureRow["measure"]) {
  return beforeAndNow(pair).find((row) => row.measure === measure)?.now;
}

function State({ pair }: { pair: PairReport }) {
  return (
    <>
      <PairState state={pair.state} />
      <span className="mt-0.5 block text-faint text-xs">{noteOn(pair)}</span>
    </>
  );
}

function noteOn({ state, last_active, current, recent }: PairReport): string {
  if (state === "silent" || state === "dormant")
    return last_active ? `Since ${dayName(last_active)}` : "Never heard from";
  if (recent.gaps.length > 0) return "Some rows are not loaded";
  return current.since && current.since === current.scope.verdicts?.from ? `Rates since ${dayName(current.since)}` : "";
}

function Disagreement({ pair }: { pair: PairReport }) {
  const reading = readingOf(pair, "disagreement");
  if (!reading) return <Unknown>no verdicts</Unknown>;
  return (
    <>
      <Rate value={reading.estimate} />
      <span className="block text-faint text-xs">
        <Sentences prose={reading.counts} />
      </span>
    </>
  );
}

function Catch({ pair: { current, claims } }: { pair: PairReport }) {
  const measured = measuredCatch(current);
  if (!measured) return <Unknown>not measured</Unknown>;
  return (
    <>
      <Rate value={measured.estimate} />
      {claims && <span className="block text-faint text-xs">{percent(claims.catch_rate)} claimed</span>}
    </>
  );
}

function FalseRejections({ pair }: { pair: PairReport }) {
  const share = readingOf(pair, "false_rejections")?.estimate.rate;
  return typeof share === "number" ? percent(share) : <Unknown>not measured</Unknown>;
}
