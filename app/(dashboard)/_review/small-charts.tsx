import clsx from "clsx";
import { percentRange, spanName } from "@/lib/base/format";
import type { Sparkline } from "@/lib/figures/pairs/sparkline";
import type { CheckerRow } from "@/lib/services/review/checker-rows";

const [WIDTH, HEIGHT] = [156, 28];

/** Disagreement as a line over its dashed floor. A stretch far under the floor is filled, and one with no verdicts is hatched. */
export function TrendLine({ trend, isLow }: { trend: Sparkline; isLow: boolean }) {
  const { steps } = trend;
  const top = Math.max(0.01, ...steps.flatMap(({ rate, floor }) => [rate ?? 0, 1.6 * (floor ?? 0)]));
  const x = (index: number) => ((index * WIDTH) / steps.length).toFixed(1);
  const y = (share: number) => (HEIGHT - 1.5 - (share / top) * (HEIGHT - 3)).toFixed(1);
  const line = (field: "rate" | "floor") =>
    steps
      .map((step, index) => {
        const value = step[field];
        const joins = typeof steps[index - 1]?.[field] === "number";
        return value === null ? "" : `${joins ? "V" : `M${x(index)} `}${y(value)}H${x(index + 1)}`;
      })
      .join("");
  const shortfall = steps
    .map(({ rate, floor }, index) =>
      rate !== null && floor !== null && rate < floor
        ? `M${x(index)} ${y(rate)}V${y(floor)}H${x(index + 1)}V${y(rate)}Z`
        : "",
    )
    .join("");
  const gaps = steps.map(({ rate }, index) => (rate === null ? `M${x(index)} ${y(0)}H${x(index + 1)}` : "")).join("");
  const label = `Disagreement against the floor, ${spanName(trend)}`;

  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      preserveAspectRatio="none"
      className="h-7 w-full fill-none *:[vector-effect:non-scaling-stroke]"
    >
      <title>{label}</title>
      <path d={gaps} strokeWidth={3} strokeDasharray="1 2" className="stroke-line-strong" />
      <path d={shortfall} className={isLow ? "fill-bad/45" : "fill-line"} />
      <path d={line("floor")} strokeDasharray="3 2" className="stroke-bad" />
      <path d={line("rate")} strokeWidth={1.5} strokeLinejoin="round" className="stroke-ink" />
    </svg>
  );
}

/** From 0 to 100%: the measured catch rate as a bar, its 95% interval as a line, and the claim as a tick. */
export function CatchBar({ claimedCatch, measured }: Pick<CheckerRow, "claimedCatch" | "measured">) {
  const { rate, low, high } = measured?.estimate ?? { rate: null, low: 0, high: 0 };
  const at = (share: number) => `${(share * 100).toFixed(1)}%`;
  const fallsShort = measured && claimedCatch !== null && high < claimedCatch;
  return (
    <span
      aria-hidden
      title={measured && `95% interval: ${percentRange({ low, high })}, on ${measured.source}`}
      className={clsx("relative block h-2 w-full rounded-xs", measured ? "bg-line" : "hatched")}
    >
      <span
        className={clsx("absolute inset-y-0 left-0 rounded-xs", fallsShort ? "bg-bad" : "bg-line-strong")}
        style={{ width: at(rate ?? low) }}
      />
      <span className="absolute top-[3.5px] h-px bg-muted" style={{ left: at(low), width: at(high - low) }} />
      {claimedCatch !== null && (
        <span className="absolute -inset-y-1 -ml-px w-0.5 bg-ink" style={{ left: at(claimedCatch) }} />
      )}
    </span>
  );
}
