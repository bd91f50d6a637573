import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import type { Day } from "@/lib/base/days";
import type { PairName } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import type { DayCounts } from "./days";
import { daysThrough, mergeDays } from "./days";
import { panelDays } from "./panel-counts";
import { type PooledPair, pooledPairs } from "./pooling";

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
  const columns = query<string[]>(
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
