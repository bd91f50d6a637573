import clsx from "clsx";
import { ArrowUp } from "lucide-react";
import Link from "next/link";
import { AxesLegend, AxisCell, markWord } from "@/app/_components/axes-figure";
import { Callout } from "@/app/_components/callout";
import { Paged } from "@/app/_components/paged";
import { PairName } from "@/app/_components/pair-name";
import { count, sentenceCase } from "@/lib/base/format";
import { pairHref } from "@/lib/base/links";
import { AXIS_MARKS, type AxisMark, levelText, markOf } from "@/lib/figures/wording/independence";
import { type AxisTotal, axisTotals, commonestWeakness, weakestFirst } from "@/lib/figures/wording/independence-map";
import type { PairsQuery } from "@/lib/figures/wording/list";
import { AXES, AXIS_QUESTIONS, type Axis } from "@/lib/model/config/axes";
import { pairKey } from "@/lib/model/config/pairs";
import type { PairReport } from "@/lib/model/report";
import { tabHref } from "../pair/tabs";
import type { HrefWith } from "./state-filter";

interface MapProps {
  rows: PairReport[];
  query: PairsQuery;
  hrefWith: HrefWith;
}

/** Pairs against the six axes. The totals cover every page. */
export function IndependenceMap({ rows, query, hrefWith }: MapProps) {
  if (rows.length === 0) return <div className="card px-4 py-6 text-center text-muted">No pair fits this filter.</div>;
  const { axis: weakest, title, detail } = commonestWeakness(rows);
  const sortedBy = query.axis ?? weakest;
  return (
    <>
      <Callout tone={weakest ? "warn" : "unknown"} title={title}>
        {detail}
      </Callout>
      <ul aria-label="Totals by axis" className="card grid gap-1 p-1.5 sm:grid-cols-2 xl:grid-cols-3">
        {axisTotals(rows).map((total) => (
          <Total key={total.axis} total={total} isWeakest={total.axis === weakest} />
        ))}
      </ul>
      <p className="flex flex-wrap gap-x-3 gap-y-1 text-muted text-xs">
        <AxesLegend />
      </p>
      <Paged rows={weakestFirst(rows, sortedBy)} page={query.page}>
        {(shown) => <Cells rows={shown} query={query} hrefWith={hrefWith} sortedBy={sortedBy} />}
      </Paged>
    </>
  );
}

const FILLS: Record<AxisMark, string> = {
  shared: "bg-bad",
  partial: "bg-warn/60",
  unknown: "hatched",
  declared: "bg-line-strong",
  separate: "bg-good",
};

function Total({ total, isWeakest }: { total: AxisTotal; isWeakest: boolean }) {
  const { axis, shared, partial, unknown, declared, separate } = total;
  const tally = Object.entries({ shared, partial, unknown, separate: declared + separate })
    .flatMap(([word, pairs]) => (pairs > 0 ? `${count(pairs)} ${word}` : []))
    .join(", ");
  return (
    <li
      className={clsx(
        "rounded-md border px-2.5 py-1.5",
        isWeakest ? "border-warn-line bg-warn-soft" : "border-transparent",
      )}
    >
      <p className="font-medium text-sm">{sentenceCase(axis)}</p>
      <p className="text-muted text-xs">{AXIS_QUESTIONS[axis]}</p>
      <div aria-hidden className="my-1.5 flex h-2.5 gap-px overflow-hidden rounded-sm">
        {AXIS_MARKS.filter((mark) => total[mark] > 0).map((mark) => (
          <span key={mark} className={clsx("min-w-1", FILLS[mark])} style={{ flexGrow: total[mark] }} />
        ))}
      </div>
      <p className="text-xs">{tally}</p>
    </li>
  );
}

function Cells({ rows, query: { week, from, to }, hrefWith, sortedBy }: MapProps & { sortedBy?: Axis }) {
  const days = { week, from, to };
  return (
    <div className="card px-1 pb-1">
      <table className="w-full table-fixed border-separate border-spacing-0 text-left text-sm">
        <caption className="sr-only">Pairs against the six axes</caption>
        <thead className="bg-surface text-muted text-xs lg:sticky lg:top-0">
          <tr>
            <th scope="col" className="px-2 py-2.5 align-bottom font-medium sm:px-3">
              Pair
            </th>
            {AXES.map((axis) => (
              <th
                key={axis}
                scope="col"
                aria-sort={axis === sortedBy ? "ascending" : undefined}
                className="w-7 py-1 align-bottom font-medium md:w-22 xl:w-26"
              >
                <Link
                  href={hrefWith({ axis })}
                  scroll={false}
                  prefetch={false}
                  className="flex items-center gap-1 p-1.5 hover:text-ink max-md:rotate-180 max-md:[writing-mode:vertical-rl]"
                >
                  {sentenceCase(axis)}
                  {axis === sortedBy && <ArrowUp aria-hidden className="size-3 shrink-0 max-md:rotate-180" />}
                </Link>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((pair) => (
            <tr key={pairKey(pair)} className="*:border-t">
              <th scope="row" className="px-2 py-1 font-normal sm:px-3">
                <PairName maker={pair.maker} checker={pair.checker} href={pairHref(pair, days)} />
              </th>
              {AXES.map((axis) => (
                <td key={axis} className="p-0">
                  <Cell pair={pair} axis={axis} href={tabHref(pair, "independence", days)} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Only what needs attention is spelt out, so that it stands out. */
function Cell({ pair, axis, href }: { pair: PairReport; axis: Axis; href: string }) {
  const result = pair.independence.axes[axis];
  const mark = markOf(result);
  const isWeak = mark === "shared" || mark === "partial";
  return (
    <Link
      href={href}
      prefetch={false}
      aria-label={`${sentenceCase(axis)}: ${isWeak ? levelText(result) : markWord(mark)}`}
      title={result.reasons[0]}
      className="flex min-h-8 items-center gap-1.5 rounded px-1.5 text-xs hover:bg-sunken"
    >
      <AxisCell mark={mark} />
      {(isWeak || mark === "unknown") && <span className={clsx("max-md:hidden", !isWeak && "text-faint")}>{mark}</span>}
    </Link>
  );
}
