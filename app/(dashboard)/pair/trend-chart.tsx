"use client";

import {
  Area,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { CHART, ChartTip } from "@/app/_components/chart";
import { count, percent, percentRange, spanName } from "@/lib/base/format";
import type { Window } from "@/lib/base/window";
import type { Bucket } from "@/lib/figures/pairs/series";

interface TrendChartProps {
  buckets: Bucket[];
  span: Window;
  /** Where the chosen window starts, when the chart reaches further back. */
  chosenFrom?: string;
  alarms: Window[];
  changes: string[];
  /** The ticks of each axis. */
  time: { day: string; label: string }[];
  rates: number[];
}

const DAY_MS = 86_400_000;
const startOf = (day: string) => Date.parse(day);
const endOf = (day: string) => Date.parse(day) + DAY_MS - 1;

export function TrendChart({ buckets, span, chosenFrom, alarms, changes, time, rates }: TrendChartProps) {
  // Two points a bucket draw it as a level step: its rate holds for all its days, and a lone bucket still has width.
  const points = buckets.flatMap((bucket) => {
    const { disagreement: rate, floor } = bucket;
    const values = { bucket, floor, rate: rate?.rate ?? null, band: rate && [rate.low, rate.high] };
    return [startOf(bucket.from), endOf(bucket.to)].map((at) => ({ at, ...values }));
  });
  const labels = new Map(time.map(({ day, label }) => [startOf(day), label]));

  return (
    <ComposedChart
      responsive
      data={points}
      margin={CHART.margin}
      className="h-56 w-full"
      title="Disagreement over time. The full account has the same figures as a table."
    >
      <defs>
        <pattern id="no-verdicts" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
          <path d="M0 0v6" stroke="var(--color-line-strong)" />
        </pattern>
      </defs>
      <CartesianGrid {...CHART.grid} />
      <XAxis
        {...CHART.axis}
        dataKey="at"
        type="number"
        domain={[startOf(span.from), endOf(span.to)]}
        ticks={[...labels.keys()]}
        tickFormatter={(at) => labels.get(at) ?? ""}
        interval="equidistantPreserveStart"
        minTickGap={12}
      />
      <YAxis
        {...CHART.axis}
        width={44}
        interval={0}
        domain={[0, rates.at(-1) ?? 1]}
        ticks={rates}
        tickFormatter={percent}
        allowDataOverflow
        padding={{ bottom: 4 }}
      />
      {gapsIn(buckets).map(({ from, to }) => (
        <ReferenceArea key={from} x1={startOf(from)} x2={endOf(to)} fill="url(#no-verdicts)" fillOpacity={1} />
      ))}
      {alarms.map(({ from, to }) => (
        <ReferenceArea key={from} x1={startOf(from)} x2={endOf(to)} fill="var(--color-bad)" fillOpacity={0.08} />
      ))}
      <Area {...CHART.band} dataKey="band" />
      <Line {...CHART.line} dataKey="floor" stroke="var(--color-bad)" strokeDasharray="5 4" activeDot={false} />
      <Line {...CHART.line} dataKey="rate" activeDot={false} />
      {[...new Set(changes)].map((day) => (
        <ReferenceLine key={day} x={startOf(day)} stroke="var(--color-info)" strokeWidth={1.5} />
      ))}
      {chosenFrom && (
        <ReferenceLine
          segment={[
            { x: startOf(chosenFrom), y: 0 },
            { x: endOf(span.to), y: 0 },
          ]}
          stroke="var(--color-muted)"
          strokeWidth={4}
          transform="translate(0 6)"
          ifOverflow="visible"
        />
      )}
      <Tooltip
        {...CHART.tooltip}
        filterNull={false}
        content={({ payload }) => <Tip bucket={payload[0]?.payload.bucket} />}
      />
    </ComposedChart>
  );
}

function Tip({ bucket }: { bucket?: Bucket }) {
  if (!bucket) return null;
  const { disagreement, disagreed, decided, floor } = bucket;
  return (
    <ChartTip title={spanName(bucket)}>
      {disagreement ? (
        <>
          <p className="text-ink">{`Rejected ${count(disagreed)} of ${count(decided)}, or ${percent(disagreement.rate)}`}</p>
          <p>95% interval {percentRange(disagreement)}</p>
        </>
      ) : (
        <p>No verdicts</p>
      )}
      {floor !== null && <p>Floor {percent(floor)}</p>}
    </ChartTip>
  );
}

/** Each run of buckets with no verdicts. */
function gapsIn(buckets: Bucket[]): Window[] {
  const gaps: Window[] = [];
  buckets.forEach(({ from, to, decided }, index) => {
    if (decided > 0) return;
    const running = buckets[index - 1]?.decided === 0 ? gaps.at(-1) : undefined;
    if (running) running.to = to;
    else gaps.push({ from, to });
  });
  return gaps;
}
