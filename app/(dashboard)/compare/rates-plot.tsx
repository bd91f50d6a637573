"use client";

import {
  DefaultZIndexes,
  ErrorBar,
  Scatter,
  Tooltip,
  usePlotArea,
  useXAxisScale,
  useYAxisScale,
  ZIndexLayer,
} from "recharts";
import { CHART, ChartTip, Legend } from "@/app/_components/chart";
import { percent, percentRange } from "@/lib/base/format";
import type { Rate } from "@/lib/stats/rate";
import { placeLabels } from "./place-labels";
import { CHANCE, RatesChart } from "./rates-chart";

interface Point {
  checker: string;
  rank: number;
  caught: Rate;
  rejected: Rate;
}

/** The outline hides the lines that pass under a number. */
const RANK = {
  textAnchor: "middle",
  dominantBaseline: "central",
  fontSize: 12,
  fill: "var(--color-ink)",
  stroke: "var(--color-surface)",
  strokeWidth: 5,
  strokeLinejoin: "round",
  paintOrder: "stroke",
} as const;
const INTERVAL = { stroke: "var(--color-line-strong)", strokeWidth: 1, width: 0, isAnimationActive: false };

/** Each checker's two rates with their intervals, against the line on which a checker ignores the work. */
export function RatesPlot({ points }: { points: Point[] }) {
  // Most checkers reject little good work, and a full axis would pile them on its edge.
  const right = [0.1, 0.2, 0.4, 0.6, 0.8].find((end) => points.every(({ rejected }) => rejected.high <= end)) ?? 1;
  const margins = ({ rate, low, high }: Rate) => [rate - low, high - rate];
  const data = points.map((point) => ({
    point,
    false_rejection: point.rejected.rate,
    catch: point.caught.rate,
    across: margins(point.rejected),
    along: margins(point.caught),
  }));

  return (
    <>
      <RatesChart right={right} title="Catch rate against false rejections. The table above has the same figures.">
        <Scatter data={data} fill="var(--color-ink)" isAnimationActive={false}>
          <ErrorBar {...INTERVAL} dataKey="across" direction="x" />
          <ErrorBar {...INTERVAL} dataKey="along" direction="y" />
        </Scatter>
        <Ranks points={points} />
        <Tooltip
          {...CHART.tooltip}
          cursor={false}
          content={({ payload }) => <Tip point={payload[0]?.payload.point} />}
        />
      </RatesChart>
      <Legend
        entries={[{ label: "A checker, with its 95% intervals", swatch: "size-2 rounded-full bg-ink" }, CHANCE]}
      />
    </>
  );
}

/** Each point's rank, tied to it by a line, since in a crowd the nearest point may be another's. */
function Ranks({ points }: { points: Point[] }) {
  const [area, xOf, yOf] = [usePlotArea(), useXAxisScale(), useYAxisScale()];
  if (!area || !xOf || !yOf) return null;
  const dots = points.map(({ rank, caught, rejected }) => ({
    x: xOf(rejected.rate) ?? 0,
    y: yOf(caught.rate) ?? 0,
    text: String(rank),
  }));
  const spots = placeLabels(dots, area);
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.label}>
      {dots.map(({ x, y, text }, index) => {
        const spot = spots[index];
        return (
          spot && (
            <g key={text} pointerEvents="none">
              <line x1={x} y1={y} x2={spot.x} y2={spot.y} stroke="var(--color-muted)" />
              <text {...spot} {...RANK}>
                {text}
              </text>
            </g>
          )
        );
      })}
    </ZIndexLayer>
  );
}

function Tip({ point }: { point?: Point }) {
  if (!point) return null;
  const { rank, checker, caught, rejected } = point;
  return (
    <ChartTip title={`${rank}. ${checker}`}>
      <p>{`Catches ${percent(caught.rate)} (${percentRange(caught)})`}</p>
      <p>{`Rejects ${percent(rejected.rate)} of good work (${percentRange(rejected)})`}</p>
    </ChartTip>
  );
}
