import { compareText } from "@/lib/base/collections";
import type { Day } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import type { VerdictCounts } from "@/lib/model/report";

export interface DayCounts extends VerdictCounts {
  day: Day;
}

export function mergeDays(runs: (readonly DayCounts[])[]): DayCounts[] {
  if (runs.length === 1) return [...(runs[0] ?? [])];
  const merged = new Map<Day, DayCounts>();
  for (const run of runs) {
    for (const counts of run) {
      const sum = merged.get(counts.day);
      if (sum) addCounts(sum, counts);
      else merged.set(counts.day, { ...counts });
    }
  }
  return [...merged.values()].sort((a, b) => compareText(a.day, b.day));
}

export function countsIn(days: readonly DayCounts[], window: Window): VerdictCounts {
  const sum = { decided: 0, disagreed: 0, undecided: 0 };
  for (const counts of daysIn(days, window)) addCounts(sum, counts);
  return sum;
}

export function daysIn(days: readonly DayCounts[], window: Window): DayCounts[] {
  const start = days.findLastIndex(({ day }) => day < window.from) + 1;
  return days.slice(start, daysThrough(days, window.to));
}

export function daysThrough(days: readonly DayCounts[], to: Day): number {
  return days.findLastIndex(({ day }) => day <= to) + 1;
}

function addCounts(sum: VerdictCounts, counts: VerdictCounts): void {
  sum.decided += counts.decided;
  sum.disagreed += counts.disagreed;
  sum.undecided += counts.undecided;
}
