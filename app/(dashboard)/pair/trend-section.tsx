import { Legend } from "@/app/_components/chart";
import { Disclosure } from "@/app/_components/disclosure";
import { Card, Section } from "@/app/_components/section";
import { Table } from "@/app/_components/table";
import { requireViewer } from "@/app/_server/viewer";
import { dayOf, earliest, latest } from "@/lib/base/days";
import { dayName, percent, spanName } from "@/lib/base/format";
import { contains, lastDays } from "@/lib/base/window";
import { changeFinder } from "@/lib/figures/pairs/changes";
import { countsIn } from "@/lib/figures/pairs/days";
import { floorsOf } from "@/lib/figures/pairs/floor";
import { pairHistory } from "@/lib/figures/pairs/history";
import { type Bucket, disagreementSeries } from "@/lib/figures/pairs/series";
import { rateTicks, timeTicks } from "@/lib/figures/wording/ticks";
import { floorColumns } from "../pairs/floor-columns";
import type { PairProps } from "./summary";
import { TrendChart } from "./trend-chart";

/** A week alone shows no trend, so a short window is drawn with the days that led up to it. */
const CONTEXT_DAYS = 90;
const MOMENTS_LISTED = 8;

export async function TrendSection({ pair, report: { window } }: PairProps) {
  const { store, config, now } = await requireViewer();
  const { maker, checker } = pair;
  const history = pairHistory(store.db, config, pair, window.to);
  const first = history?.days[0]?.day;
  if (!history || !first)
    return <Section title="Disagreement over time" description="There are no verdicts to draw." />;

  // Days still to come are no gap in the data.
  const to = earliest(window.to, latest(dayOf(now, config.timezone), history.days.at(-1)?.day));
  const span = { from: latest(first, earliest(window.from, lastDays(CONTEXT_DAYS, to).from)), to };
  const { unit, buckets } = disagreementSeries(history.days, floorsOf(history.settings.claims), span);
  const changes = changeFinder(store.db, config, span.to)(history).filter(({ day }) => contains(span, day));
  const alarms = [
    ...pair.alarm.spans.map((one) => ({ ...one, name: "alarm" })),
    // While both are open, the floor's alarm says it all.
    ...pair.drop_alarm.spans
      .filter(({ cleared }) => cleared || !pair.alarm.open)
      .map((one) => ({ ...one, name: "drop alarm" })),
  ].filter(({ cleared }) => (cleared ?? span.to) >= span.from);
  const sinceThen = (from: string) => {
    const { decided, disagreed } = countsIn(history.days, { from, to: span.to });
    return `Since then it has disagreed on ${percent(disagreed / decided)} of proposals.`;
  };
  const moments = [
    ...changes.map(({ day, role, what, from, to }) => ({
      day,
      text: `The ${role}'s ${what} changed from ${from} to ${to}.`,
    })),
    ...alarms.map(({ name, began, opened, cleared, accepted }) => ({
      day: opened,
      text: cleared
        ? `The ${name} opened, and ${accepted ? "the new rate was accepted" : "cleared"} on ${dayName(cleared)}.`
        : `The ${name} opened, on a fall that began about ${dayName(began)}. ${sinceThen(began)}`,
    })),
  ].sort((a, b) => a.day.localeCompare(b.day));
  const isWider = span.from < window.from && window.from <= to;

  return (
    <Section
      title="Disagreement over time"
      description={`By ${unit}, ${spanName(span)}.${isWider ? " The other figures cover only the chosen days, marked under the chart." : ""}`}
    >
      <Card>
        <TrendChart
          buckets={buckets}
          span={span}
          time={timeTicks(span)}
          rates={rateTicks(buckets)}
          chosenFrom={isWider ? window.from : undefined}
          alarms={alarms.map(({ opened, cleared }) => ({ from: latest(opened, span.from), to: cleared ?? span.to }))}
          changes={changes.map(({ day }) => day)}
        />
        <Legend
          entries={[
            { label: "Disagreement", swatch: "h-0.5 w-4 bg-ink" },
            { label: "95% interval", swatch: "h-3 w-4 bg-ink/10" },
            ...(pair.floor === null ? [] : [{ label: "Floor", swatch: "w-4 border-bad border-t-2 border-dashed" }]),
            ...(alarms.length > 0 ? [{ label: "Alarm open", swatch: "h-3 w-4 bg-bad/10" }] : []),
            ...(changes.length > 0
              ? [{ label: "Change of model or version", swatch: "h-3 border-info border-l-2" }]
              : []),
            ...(isWider ? [{ label: "Chosen days", swatch: "h-1 w-4 bg-muted" }] : []),
            ...(buckets.some(({ decided }) => decided === 0)
              ? [{ label: "No verdicts", swatch: "hatched h-3 w-4" }]
              : []),
          ]}
        />
        {moments.length > 0 && (
          <ul className="flex flex-col gap-0.5 border-t pt-3 text-sm">
            {moments.slice(-MOMENTS_LISTED).map(({ day, text }) => (
              <li key={day + text} className="flex gap-3">
                <span className="w-24 shrink-0 text-muted">{dayName(day)}</span>
                <span className="wrap-anywhere min-w-0">{text}</span>
              </li>
            ))}
          </ul>
        )}
      </Card>
      <div className="print:hidden">
        <Disclosure summary="The same as a table">
          <Table<Bucket>
            compact
            label={`Disagreement by ${unit}`}
            rows={buckets.toReversed()}
            rowKey={({ from }) => from}
            columns={[
              { header: "Days", cell: spanName },
              ...floorColumns<Bucket>((bucket) => [
                { ...bucket, verdicts: bucket },
                { maker, checker, from: bucket.from, to: bucket.to },
              ]),
            ]}
          />
        </Disclosure>
      </div>
    </Section>
  );
}
