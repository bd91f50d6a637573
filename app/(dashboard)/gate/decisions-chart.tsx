"use client";

import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { CHART, ChartTip } from "@/app/_components/chart";
import { count } from "@/lib/base/format";

interface ChartSeries {
  label: string;
  /** A CSS colour. */
  fill: string;
  counts: number[];
}

interface DecisionsChartProps {
  /** Named on the server, since browsers abbreviate months differently. */
  buckets: { tick: string; name: string }[];
  series: ChartSeries[];
}

const MOST_IN_TIP = 10;

export function DecisionsChart({ buckets, series }: DecisionsChartProps) {
  const points = buckets.map((_, index) => ({ index }));
  return (
    <BarChart
      responsive
      data={points}
      margin={CHART.margin}
      maxBarSize={40}
      className="h-56 w-full"
      title="Decisions over time. A table of their totals follows."
    >
      <CartesianGrid {...CHART.grid} />
      <XAxis {...CHART.axis} dataKey="index" tickFormatter={(index) => buckets[index]?.tick ?? ""} minTickGap={32} />
      <YAxis {...CHART.axis} width={48} allowDecimals={false} tickFormatter={count} />
      {series.map(({ label, fill, counts }) => (
        <Bar
          key={label}
          name={label}
          stackId="all"
          dataKey={({ index }: { index: number }) => counts[index]}
          fill={fill}
          isAnimationActive={false}
        />
      ))}
      <Tooltip
        {...CHART.tooltip}
        content={({ label }) => {
          const index = Number(label);
          const present = series.filter(({ counts }) => counts[index]).slice(0, MOST_IN_TIP);
          return (
            <ChartTip title={buckets[index]?.name ?? ""}>
              {present.length === 0 && "No decisions"}
              {present.map(({ label, counts }) => (
                <p key={label}>{`${count(counts[index] ?? 0)} ${label}`}</p>
              ))}
            </ChartTip>
          );
        }}
      />
    </BarChart>
  );
}
