import clsx from "clsx";
import { Rate, Unknown } from "@/app/_components/figures";
import { Sentences } from "@/app/_components/sentences";
import { Term } from "@/app/_components/term";
import { dayName, percent } from "@/lib/base/format";
import { beforeAndNow, type MeasureRow, type Reading } from "@/lib/figures/wording/before-and-now";
import { GLOSSARY } from "@/lib/model/glossary";
import type { PairReport } from "@/lib/model/report";

/** The three rates that say whether a checker works, beside what they were before it changed or fell. */
export function BeforeAndNow({ pair }: { pair: PairReport }) {
  const { current, recent } = pair;
  const rows = beforeAndNow(pair);
  const hasBefore = rows.some(({ before }) => before);
  const nameOf = (name?: string) => (name && current.cause === "version" ? `version ${name}` : name);
  const since = current.since ? dayName(current.since) : undefined;
  return (
    <div className="card min-w-0 break-inside-avoid">
      <table className="size-full table-fixed text-left text-sm [&_:is(th,td)]:py-2 [&_:is(th,td)]:pl-3 [&_:is(th,td)]:align-top [&_:is(th,td)]:last:pr-2 sm:[&_:is(th,td)]:first:pl-4">
        <caption className="sr-only">{hasBefore ? "Before and now" : "Now"}</caption>
        <thead>
          <tr>
            <td />
            {hasBefore && <Period name="Before" note={nameOf(current.change?.from) ?? since} />}
            <Period
              name={recent.silence ? "Last known" : "Now"}
              note={nameOf(current.change?.to) ?? (since && `since ${since}`)}
            />
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.measure} className="border-t">
              <th scope="row" className="font-medium">
                <Term of={row.measure} />
                <span className="block font-normal text-faint text-xs">{GLOSSARY[row.measure].usual}</span>
                <span className="block font-normal text-xs">
                  <Least {...row} />
                </span>
              </th>
              {hasBefore && (
                <td>
                  <Figure row={row} reading={row.before} />
                </td>
              )}
              <td>
                <Figure row={row} reading={row.now} />
                {row.lately && (
                  <p className="text-bad text-xs">
                    Lately {percent(row.lately.estimate.rate ?? 0)}: <Sentences prose={row.lately.counts} />
                  </p>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Period({ name, note }: { name: string; note?: string }) {
  return (
    <th scope="col" className="font-semibold text-base">
      {name}
      <span title={note} className="block truncate font-normal text-muted text-xs">
        {note}
      </span>
    </th>
  );
}

function Least({ measure, least }: MeasureRow) {
  if (measure === "false_rejections") return null;
  const figure = least === undefined ? "not set" : percent(least);
  return (
    <>
      {measure === "disagreement" ? <Term of="floor" /> : <Term of="claims">Claim</Term>} {figure}
    </>
  );
}

function Figure({ row: { measure, least = 0 }, reading }: { row: MeasureRow; reading?: Reading }) {
  if (!reading) return <Unknown>{measure === "disagreement" ? "no verdicts in these days" : "not measured"}</Unknown>;
  return (
    <>
      <p className={clsx("font-semibold text-lg leading-tight", reading.estimate.high < least && "text-bad")}>
        <Rate value={reading.estimate} />
      </p>
      <p className="text-muted text-xs">
        <Sentences prose={reading.counts} />
      </p>
    </>
  );
}
