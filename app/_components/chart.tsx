import type { ReactNode } from "react";

const TICK = { fill: "var(--color-faint)", fontSize: 11 };

/** Props to spread on Recharts parts, as in `<XAxis {...CHART.axis} />`. They follow light and dark. */
export const CHART = {
  axis: { tick: TICK, tickLine: false, axisLine: false, tickMargin: 6 },
  grid: { stroke: "var(--color-line)", vertical: false },
  tooltip: { cursor: { stroke: "var(--color-line-strong)", fill: "var(--color-sunken)" }, isAnimationActive: false },
  line: { stroke: "var(--color-ink)", strokeWidth: 1.5, dot: false, isAnimationActive: false },
  band: { stroke: "none", fill: "var(--color-ink)", fillOpacity: 0.1, activeDot: false, isAnimationActive: false },
  margin: { top: 8, right: 8, bottom: 0, left: 0 },
} as const;

/** The box for a Recharts tooltip's `content`. */
export function ChartTip({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="card max-w-64 px-3 py-2 text-sm shadow-lg">
      <p className="font-medium">{title}</p>
      <div className="wrap-anywhere text-muted">{children}</div>
    </div>
  );
}

/** A chart's key. Each `swatch` is the classes that draw a small sample of the mark. */
export function Legend({ entries }: { entries: { label: string; swatch: string }[] }) {
  return (
    <ul className="flex flex-wrap gap-x-4 gap-y-1 text-muted text-xs">
      {entries.map(({ label, swatch }) => (
        <li key={label} className="flex items-center gap-1.5">
          <span aria-hidden className={swatch} />
          {label}
        </li>
      ))}
    </ul>
  );
}
