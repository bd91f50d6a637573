import { type Db, prepared } from "@/db/connection";
import type { streams } from "@/db/schema/events";
import { compareText } from "@/lib/collections";
import type { PairName } from "@/lib/config/pairs";
import type { Config } from "@/lib/config/schema";
import { panelDays } from "@/lib/panels/derived";
import type { Day } from "@/lib/time/days";
import type { Window } from "@/lib/time/window";
import { type PooledPair, pooledPairs } from "./pooling";
import type { VerdictCounts } from "./types";

export type Stream = typeof streams.$inferSelect;

export interface DayCounts extends VerdictCounts {
  day: Day;
}

/** A pair after pooling, with its daily counts from the start of history, oldest first. */
export interface PairHistory extends PooledPair {
  days: DayCounts[];
}

/** Every pair that the ledger or the config names, with its counts up to `to`. Some may have none. */
export function pairHistories(db: Db, config: Config, to: Day): PairHistory[] {
  return pooledPairs(db, config).map((pair) => historyOf(db, pair, to));
}

/** One of them, without reading the counts of the rest. */
export function pairHistory(db: Db, config: Config, name: PairName, to: Day): PairHistory | undefined {
  const pair = pooledPairs(db, config).find(({ maker, checker }) => maker === name.maker && checker === name.checker);
  return pair && historyOf(db, pair, to);
}

export function historyOf(db: Db, pair: PooledPair, to: Day): PairHistory {
  const days = pair.panel
    ? panelDays(db, pair.panel, to)
    : mergeDays(pair.streams.map((stream) => streamDays(db, stream.id, to)));
  return { ...pair, days };
}

export function streamDays(db: Db, stream: number, to: Day): DayCounts[] {
  // A JSON text a column crosses from SQLite several times faster than a row a day.
  const columns = prepared<string[]>(
    db,
    `SELECT json_group_array(day), json_group_array(decided), json_group_array(disagreed), json_group_array(undecided)
     FROM (SELECT * FROM daily WHERE stream = ? AND day <= ? ORDER BY day)`,
  );
  const [days, decided, disagreed, undecided] = (columns.raw().get(stream, to) ?? []).map((json) => JSON.parse(json));
  return days.map((day: Day, row: number) => ({
    day,
    decided: decided[row],
    disagreed: disagreed[row],
    undecided: undecided[row],
  }));
}

/** The same histories as they stood on an earlier day. */
export function historiesThrough(histories: readonly PairHistory[], to: Day): PairHistory[] {
  return histories.map((history) => ({ ...history, days: history.days.slice(0, daysThrough(history.days, to)) }));
}

export function mergeDays(runs: DayCounts[][]): DayCounts[] {
  if (runs.length === 1) return runs[0] ?? [];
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

function daysThrough(days: readonly DayCounts[], to: Day): number {
  return days.findLastIndex(({ day }) => day <= to) + 1;
}

function addCounts(sum: VerdictCounts, counts: VerdictCounts): void {
  sum.decided += counts.decided;
  sum.disagreed += counts.disagreed;
  sum.undecided += counts.undecided;
}
