import type { Level } from "@/lib/model/config/axes";
import type { AxisResult } from "@/lib/model/report";

export const BASIS_WORDS: Record<NonNullable<AxisResult["basis"]>, string> = {
  seen: "seen",
  declared: "declared",
  names: "by names alone",
};

const LEVEL_WORDS = ["shared", "partial", "separate"] as const;

export function levelName(level: Level): string {
  return level === null ? "unknown" : LEVEL_WORDS[level];
}

/** How an axis is drawn, worst first. `declared` is separate by the config or by names, and `separate` by the logs. */
export const AXIS_MARKS = ["shared", "partial", "unknown", "declared", "separate"] as const;
export type AxisMark = (typeof AXIS_MARKS)[number];

export function markOf({ level, at_most, basis }: AxisResult): AxisMark {
  const known = level ?? (at_most === 2 ? null : at_most);
  if (known === null) return "unknown";
  if (known === 2) return basis === "seen" ? "separate" : "declared";
  return LEVEL_WORDS[known];
}

/** An axis's level in a word. Where it is unknown, what was seen may still limit it. */
export function levelText(result: AxisResult): string {
  const mark = markOf(result);
  if (mark === "partial" && result.level === null) return "partial at best";
  return mark === "declared" ? "separate" : mark;
}

/** A level with what it rests on, as in "separate (declared)". */
export function axisText(result: AxisResult): string {
  return markOf(result) === "unknown" ? "unknown" : `${levelText(result)} (${BASIS_WORDS[result.basis ?? "seen"]})`;
}
