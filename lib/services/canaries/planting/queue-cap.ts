import type { Db } from "@/db/connection";
import { dayOf, WEEK_MS } from "@/lib/base/days";
import type { Planted } from "@/lib/model/canary/planted";
import { partyOf } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { revealedAfter } from "@/lib/store/queries/canaries";
import { liveTraffic } from "@/lib/store/queries/live-traffic";
import { plantedFor } from "@/lib/store/work/planted";
import type { Route } from "./route";

/** How many canaries a week keep to `max_share` of a person's queue. Null where no person's queue is involved. */
export function weeklyCap(db: Db, config: Config, route: Route, now: number): number | null {
  const hasPerson = route.askers.some(({ checker }) => partyOf(config, checker)?.kind === "human");
  const share = route.settings.max_share;
  if (share === 1 || (route.via !== "inbox" && !hasPerson)) return null;
  const live = liveTraffic(db, config, route, now).weeklyVolume();
  return Math.floor(Number(((live * share) / (1 - share)).toPrecision(12)));
}

/** Whether a canary may go now. One that the owner asked for always may. */
export function hasRoom(db: Db, config: Config, route: Route, canary: Planted, now: number): boolean {
  const cap = canary.run === undefined ? weeklyCap(db, config, route, now) : null;
  if (cap === null) return true;
  const waiting = plantedFor(db, route).filter(({ sent }) => sent !== undefined).length;
  const revealed = revealedAfter(db, route, dayOf(now - WEEK_MS, config.timezone));
  // One at a time, or a person back from holiday would find a queue of little else.
  return waiting === 0 && revealed < cap;
}
