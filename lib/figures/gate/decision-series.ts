import { compareText, groupBy, sumOf } from "@/lib/base/collections";
import { addDays, daysBetween, earliest } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import type { DecisionCount } from "./gate-logs";

export const SPLITS = ["reason", "action_class"] as const;
export type Split = (typeof SPLITS)[number];

const MOST_BUCKETS = 100;

/** The decisions that agree in scope, in decision and in their reason or class. */
export interface DecisionSeries extends Pick<DecisionCount, "scope" | "decision"> {
  /** The reason or class. Empty where the log gives none. */
  name: string;
  total: number;
  /** One for each bucket. */
  counts: number[];
}

/** Decisions over a window, in buckets of a day or of whole weeks. Refusals come first, then the commonest. */
export function decisionSeries(counts: readonly DecisionCount[], window: Window, split: Split) {
  const days = daysBetween(window.from, window.to) + 1;
  const size = days <= MOST_BUCKETS ? 1 : 7 * Math.ceil(days / 7 / MOST_BUCKETS);
  const buckets = Array.from({ length: Math.ceil(days / size) }, (_, index): Window => {
    const from = addDays(window.from, index * size);
    return { from, to: earliest(window.to, addDays(from, size - 1)) };
  });

  const series = [...groupBy(counts, (row) => `${row.scope} ${row.decision} ${row[split]}`).values()].flatMap(
    (rows): DecisionSeries[] => {
      const byBucket = groupBy(rows, ({ day }) => Math.floor(daysBetween(window.from, day) / size));
      const sums = buckets.map((_, index) => sumOf(byBucket.get(index) ?? [], ({ count }) => count));
      const total = sumOf(sums, (sum) => sum);
      return rows
        .slice(0, 1)
        .map(({ scope, decision, ...row }) => ({ scope, decision, name: row[split], total, counts: sums }));
    },
  );
  const rank = ({ scope, decision }: DecisionSeries) => (scope !== "external" ? 2 : decision === "allow" ? 1 : 0);
  series.sort((a, b) => rank(a) - rank(b) || b.total - a.total || compareText(a.name, b.name));
  return { buckets, series };
}
