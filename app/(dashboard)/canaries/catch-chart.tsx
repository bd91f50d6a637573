"use client";

import { Bar, CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import { CHART, ChartTip } from "@/app/_components/chart";
import { dayName, percent, percentRange, spanName } from "@/lib/base/format";
import type { PeriodCatch } from "@/lib/figures/canaries/breakdown";

const CLAIM = { stroke: "var(--color-bad)", strokeWidth: 1.5, strokeDasharray: "5 4" };

/** A point and an interval for each period that had canaries. They are too scarce to join with a line. */
export function CatchChart({ periods }: { periods: PeriodCatch[] }) {
  const points = periods.map((period) => ({
    period,
    from: period.from,
    claimed: period.claimed,
    rate: period.catch?.rate,
    interval: period.catch && [period.catch.low, period.catch.high],
  }));
  const [claimed, ...changed] = new Set(periods.map((period) => period.claimed));
  return (
    <ComposedChart
      responsive
      data={points}
      margin={CHART.margin}
      className="h-52 w-full"
      title="Catch rate over time. A table of the same figures follows."
    >
      <CartesianGrid {...CHART.grid} />
      <XAxis {...CHART.axis} dataKey="from" tickFormatter={(day) => dayName(day).slice(0, -5)} minTickGap={16} />
      <YAxis {...CHART.axis} width={44} domain={[0, 1]} ticks={[0, 0.25, 0.5, 0.75, 1]} tickFormatter={percent} />
      <Bar
        dataKey="interval"
        fill="var(--color-ink)"
        fillOpacity={0.15}
        maxBarSize={10}
        radius={5}
        isAnimationActive={false}
      />
      {changed.length > 0 ? (
        <Line {...CHART.line} {...CLAIM} dataKey="claimed" type="step" activeDot={false} />
      ) : (
        typeof claimed === "number" && <ReferenceLine {...CLAIM} y={claimed} />
      )}
      <Line
        {...CHART.line}
        dataKey="rate"
        stroke="none"
        dot={{ r: 3.5, fill: "var(--color-ink)", fillOpacity: 1 }}
        activeDot={false}
      />
      <Tooltip {...CHART.tooltip} content={({ payload }) => <Tip period={payload[0]?.payload.period} />} />
    </ComposedChart>
  );
}

function Tip({ period }: { period?: PeriodCatch }) {
  if (!period?.catch) return null;
  return (
    <ChartTip title={spanName(period)}>
      <p className="text-ink">{`Caught ${period.caught} of ${period.bad}, or ${percent(period.catch.rate)}`}</p>
      <p>95% interval {percentRange(period.catch)}</p>
    </ChartTip>
  );
}
