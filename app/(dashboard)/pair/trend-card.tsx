import { Legend } from "@/app/_components/chart";
import { rateTicks, timeTicks } from "@/lib/figures/wording/ticks";
import type { PairReport } from "@/lib/model/report";
import type { Trend } from "./trend";
import { TrendChart } from "./trend-chart";

export function TrendCard({ pair, trend }: { pair: PairReport; trend: Trend }) {
  return (
    <section className="card flex min-w-0 break-inside-avoid flex-col gap-1.5 px-4 py-3">
      <h2 className="font-semibold">Disagreement {trend ? `by ${trend.unit}` : "over time"}</h2>
      {trend ? <Drawn pair={pair} trend={trend} /> : <p className="text-muted">There are no verdicts to draw.</p>}
    </section>
  );
}

function Drawn({ pair, trend }: { pair: PairReport; trend: NonNullable<Trend> }) {
  const { buckets, span, chosenFrom, alarms, changes } = trend;
  const entries = [
    { label: "95% interval", swatch: "h-3 w-4 bg-ink/10" },
    pair.floor !== null && { label: "Floor", swatch: "w-4 border-bad border-t-2 border-dashed" },
    alarms.length > 0 && { label: "Alarm open", swatch: "h-3 w-4 bg-bad/10" },
    changes.length > 0 && { label: "New model or version", swatch: "h-3 border-info border-l-2" },
    chosenFrom !== undefined && { label: "Chosen days", swatch: "h-1 w-4 bg-muted" },
    buckets.some(({ decided }) => decided === 0) && { label: "No verdicts", swatch: "hatched h-3 w-4" },
  ];
  return (
    <>
      <TrendChart
        buckets={buckets}
        span={span}
        time={timeTicks(span)}
        rates={rateTicks(buckets)}
        chosenFrom={chosenFrom}
        alarms={alarms}
        changes={changes}
      />
      <Legend entries={entries.filter((entry) => entry !== false)} />
    </>
  );
}
