import clsx from "clsx";
import { sentenceCase } from "@/lib/base/format";
import { AXIS_MARKS, type AxisMark, markOf } from "@/lib/figures/wording/independence";
import type { Axis } from "@/lib/model/config/axes";
import { AXES } from "@/lib/model/config/axes";
import type { AxisResult } from "@/lib/model/report";

/** Each has a shape of its own, so that colour never stands alone. Only what a log bears out is green. */
const MARKS: Record<AxisMark, { word: string; look: string; sign: string }> = {
  shared: { word: "shared", look: "bg-bad text-canvas", sign: "×" },
  partial: { word: "partial", look: "border border-warn bg-warn-soft text-warn", sign: "½" },
  unknown: { word: "unknown", look: "border border-line-strong border-dashed text-faint", sign: "?" },
  declared: { word: "said to be separate", look: "rounded-full! bg-line text-muted", sign: "✓" },
  separate: { word: "separate in the logs", look: "border border-good-line bg-good-soft text-good", sign: "✓" },
};

export function markWord(mark: AxisMark): string {
  return MARKS[mark].word;
}

export function AxisCell({ mark, label, className }: { mark: AxisMark; label?: string; className?: string }) {
  const { look, sign } = MARKS[mark];
  return (
    <span
      aria-hidden
      title={label}
      data-sign={sign}
      className={clsx(
        "inline-flex size-4 shrink-0 items-center justify-center rounded-sm font-semibold text-[11px] leading-none before:content-[attr(data-sign)]",
        look,
        className,
      )}
    />
  );
}

/** The six axes as six small cells. Of several pairs, each cell shows the worst. */
export function AxesFigure({ of }: { of: readonly Record<Axis, AxisResult>[] }) {
  const cells = AXES.map((axis) => {
    const mark = AXIS_MARKS.find((one) => of.some((axes) => markOf(axes[axis]) === one)) ?? "unknown";
    return { axis, mark, label: `${sentenceCase(axis)}: ${MARKS[mark].word}` };
  });
  return (
    <span role="img" aria-label={cells.map(({ label }) => label).join(". ")} className="inline-flex gap-0.5">
      {cells.map(({ axis, mark, label }) => (
        <AxisCell key={axis} mark={mark} label={label} />
      ))}
    </span>
  );
}

export function AxesLegend() {
  return (
    <>
      {AXIS_MARKS.map((mark) => (
        <span key={mark} className="inline-flex items-center gap-1">
          <AxisCell mark={mark} /> {MARKS[mark].word}
        </span>
      ))}
    </>
  );
}
