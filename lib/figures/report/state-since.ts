import type { Db } from "@/db/connection";
import type { Day } from "@/lib/base/days";
import { dayOf } from "@/lib/base/days";
import type { Config } from "@/lib/model/config/schema";
import type { PairReport } from "@/lib/model/report";

/** When a failing pair's trouble began, as far as its record shows. Null for a pair that is not failing. */
export function stateSince(_db: Db, config: Config, pair: PairReport): Day | null {
  const { alarm, drop_alarm, catch_alarm, recent } = pair;
  if (pair.state === "silent")
    return recent.silence?.since ? dayOf(Date.parse(recent.silence.since), config.timezone) : null;
  return alarm.began ?? drop_alarm.began ?? catch_alarm.began;
}
