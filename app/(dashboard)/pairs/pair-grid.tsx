import clsx from "clsx";
import Link from "next/link";
import { ToneIcon } from "@/app/_components/badge";
import { stateTone } from "@/app/_components/pair-state";
import { ScrollArea } from "@/app/_components/table";
import { TONES } from "@/app/_components/tone";
import { count, pairName, percent } from "@/lib/base/format";
import { pairHref } from "@/lib/base/links";
import type { PairsQuery } from "@/lib/figures/wording/list";
import { STATES } from "@/lib/model/catalogue/states";
import { pairKey } from "@/lib/model/config/pairs";
import type { PairReport } from "@/lib/model/report";

const MOST_ROWS = 80;
const MOST_COLUMNS = 25;
/** With more columns than this, their names stand upright. */
const MOST_LEVEL_NAMES = 7;

/** Makers against checkers. Rows come worst first, so where the grid must be cut it keeps the worst. */
export function PairGrid({ rows, query: { week, from, to } }: { rows: PairReport[]; query: PairsQuery }) {
  if (rows.length === 0) return <div className="card px-4 py-6 text-center text-muted">No pair fits this filter.</div>;
  const namesOf = (role: "maker" | "checker") => [...new Set(rows.map((pair) => pair[role]))];
  // Pages scroll down more easily than across.
  const [down, across] =
    namesOf("maker").length >= namesOf("checker").length
      ? (["maker", "checker"] as const)
      : (["checker", "maker"] as const);
  const rowNames = namesOf(down).slice(0, MOST_ROWS);
  const columnNames = namesOf(across).slice(0, MOST_COLUMNS);
  const shown = rows.filter((pair) => rowNames.includes(pair[down]) && columnNames.includes(pair[across]));
  const cells = new Map(shown.map((row) => [pairKey(row), row]));
  const cellAt = (row: string, column: string) =>
    cells.get(pairKey(down === "maker" ? { maker: row, checker: column } : { maker: column, checker: row }));
  const isUpright = columnNames.length > MOST_LEVEL_NAMES;

  return (
    <>
      <ScrollArea
        label="Makers against checkers"
        className="card max-h-[80dvh] w-fit max-w-full scroll-pt-36 scroll-pl-48"
      >
        <table className="border-separate border-spacing-0 pr-3 pb-3 text-xs">
          <caption className="sr-only">Each pair's state and rate of disagreement</caption>
          <thead className="sticky top-0 z-20 bg-surface">
            <tr>
              <th
                scope="col"
                className="sticky left-0 whitespace-nowrap bg-surface px-3 py-2 text-left align-bottom font-normal text-faint"
              >
                {down} ↓ {across} →
              </th>
              {columnNames.map((name) => (
                <th key={name} scope="col" title={name} className="px-1 pt-3 pb-2 align-bottom font-medium">
                  <div className="flex justify-center">
                    <span
                      className={clsx(
                        isUpright
                          ? "block max-h-32 rotate-180 truncate [writing-mode:vertical-rl]"
                          : "wrap-anywhere line-clamp-3 w-24 lg:w-26",
                      )}
                    >
                      {name}
                    </span>
                  </div>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rowNames.map((name) => (
              <tr key={name}>
                <th
                  scope="row"
                  title={name}
                  className="sticky left-0 z-10 max-w-36 truncate bg-surface px-3 text-left font-medium sm:max-w-52"
                >
                  {name}
                </th>
                {columnNames.map((column) => {
                  const cell = cellAt(name, column);
                  return (
                    <td key={column} className="p-0.5">
                      {cell ? (
                        <Cell pair={cell} href={pairHref(cell, { week, from, to })} />
                      ) : (
                        <div className="h-7 min-w-16 rounded bg-canvas" />
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </ScrollArea>
      <p className="text-muted text-sm">
        A cell gives the pair's state and its rate of disagreement. A blank cell is no pair.
        {shown.length < rows.length &&
          ` The grid holds ${count(shown.length)} of ${count(rows.length)} pairs, starting from the worst. Filter it, or use the list, for the rest.`}
      </p>
    </>
  );
}

function Cell({ pair, href }: { pair: PairReport; href: string }) {
  const { state, current } = pair;
  const tone = stateTone(state);
  const rate = current.disagreement ? percent(current.disagreement.rate) : "–";
  const label = `${pairName(pair)}: ${STATES[state].title}, ${rate}`;
  return (
    <Link
      href={href}
      prefetch={false}
      title={label}
      aria-label={label}
      className={clsx(
        "flex h-7 min-w-16 items-center justify-between gap-1 rounded border px-1.5 hover:border-ink",
        TONES[tone].box,
      )}
    >
      <ToneIcon tone={tone} className="size-3!" />
      {rate}
    </Link>
  );
}
