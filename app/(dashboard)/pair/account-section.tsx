import { Disclosure } from "@/app/_components/disclosure";
import { CountLink, Rate, Unknown } from "@/app/_components/figures";
import { Card, Section } from "@/app/_components/section";
import { Sentences } from "@/app/_components/sentences";
import { Table } from "@/app/_components/table";
import { dayName, percent, spanName } from "@/lib/base/format";
import type { Bucket } from "@/lib/figures/pairs/series";
import { pairProse } from "@/lib/figures/wording/sentences";
import { floorOf } from "@/lib/model/config/pairs";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { PairReport } from "@/lib/model/report";
import type { PairProps } from "./props";
import type { Trend } from "./trend";

const MOMENTS_LISTED = 8;

/** What the state rests on, sentence by sentence, and the chart in words and figures. */
export function AccountSection({ pair, report, trend }: PairProps & { trend: Trend }) {
  const { maker, checker, current } = pair;
  const { undecided } = current.verdicts;
  const events = ({ from, to, ...counts }: Bucket, counted: "disagreed" | "decided") => (
    <CountLink count={counts[counted]} href={evidenceHref({ maker, checker, from, to, counted })} />
  );
  return (
    <Section id="account" title="What the state rests on">
      <Card>
        <p className="wrap-anywhere max-w-3xl">
          <Sentences prose={pairProse(pair, report)} />
        </p>
        <p className="max-w-3xl text-muted text-sm empty:hidden">
          {floorSentence(pair)}
          {undecided > 0 && (
            <>
              Errors and abstentions count as neither answer, and it gave{" "}
              <CountLink
                count={undecided}
                href={evidenceHref({ maker, checker, counted: "undecided", ...current.scope.verdicts })}
              />
              .
            </>
          )}
        </p>
      </Card>
      {trend && trend.moments.length > 0 && (
        <Disclosure summary="Changes and alarms">
          <ul className="flex flex-col gap-0.5 text-sm">
            {trend.moments.slice(-MOMENTS_LISTED).map(({ day, text }) => (
              <li key={day + text} className="flex gap-3">
                <span className="w-24 shrink-0 text-muted">{dayName(day)}</span>
                <span className="wrap-anywhere min-w-0">{text}</span>
              </li>
            ))}
          </ul>
        </Disclosure>
      )}
      {trend && (
        <div className="print:hidden">
          <Disclosure summary="The chart as a table">
            <Table<Bucket>
              compact
              label={`Disagreement by ${trend.unit}`}
              rows={trend.buckets.toReversed()}
              rowKey={({ from }) => from}
              columns={[
                { header: "Days", cell: spanName },
                {
                  header: "Rejected",
                  numeric: true,
                  cell: (bucket) => (
                    <>
                      {events(bucket, "disagreed")} of {events(bucket, "decided")}
                    </>
                  ),
                },
                { header: "Rate", numeric: true, cell: ({ disagreement }) => <Rate value={disagreement} stacked /> },
                {
                  header: "Floor",
                  numeric: true,
                  cell: ({ floor }) => (floor === null ? <Unknown>none</Unknown> : percent(floor)),
                },
              ]}
            />
          </Disclosure>
        </div>
      )}
    </Section>
  );
}

function floorSentence({ claims, floor }: PairReport): string | undefined {
  if (!claims) return undefined;
  const now = percent(floorOf(claims));
  const claimed = `You claim that the maker errs on ${percent(claims.error_rate)} and the checker catches ${percent(claims.catch_rate)} of that, so the floor is ${now}. `;
  if (floor === null || percent(floor) === now) return claimed;
  return `${claimed}Under earlier claims it averaged ${percent(floor)} in these days. `;
}
