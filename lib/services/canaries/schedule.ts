import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { inTransaction } from "@/db/connection";
import { groupBy } from "@/lib/base/collections";
import { DAY_MS, WEEK_MS } from "@/lib/base/days";
import { isUserError } from "@/lib/base/errors";
import type { Planted } from "@/lib/model/canary/planted";
import { type PairName, pairKey } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { pick, type Random } from "@/lib/stats/random";
import type { Job } from "@/lib/store/job";
import { liveTraffic } from "@/lib/store/queries/live-traffic";
import type { Store } from "@/lib/store/store";
import { note } from "@/lib/store/work/notes";
import { dueToSend } from "@/lib/store/work/planted";
import { pairsWithCanaries } from "./planting/pairs";
import { pauseOf } from "./planting/pause";
import { basisOf, currentPlanted, drawItems, plant, unguessable } from "./planting/plant";
import { hasRoom, weeklyCap } from "./planting/queue-cap";
import { canarySettingsOf, type Route, routeOf } from "./planting/route";
import { freshItems, libraryOf } from "./planting/stock";
import { revealDueCanaries } from "./reveal/due";
import { askChecker, eachAtMost } from "./send";
import { checkReady } from "./start-run";
import { retire } from "./unseal/reveal";

const weekPlan = z.object({ basis: z.string(), until: z.number() });

const HOUR_MS = 3_600_000;
/** With fewer live verdicts in a week, their times say little about when work arrives. */
const ENOUGH_MOMENTS = 20;

/** Commits to the coming week's canaries for each pair whose last week has run out, or whose settings have changed. */
export async function planWeeks(store: Store, now: number, signal?: AbortSignal): Promise<void> {
  const config = store.config();
  if (store.configProblem()) return;
  for (const pair of pairsWithCanaries(store.db, config)) {
    if (!canarySettingsOf(config, pair).per_week || signal?.aborted) continue;
    // Lets requests in between pairs.
    await setImmediate();
    try {
      planWeek(store, config, routeOf(config, pair), now);
    } catch (error) {
      // The Canaries page names the problem, and the other pairs go on.
      if (!isUserError(error)) throw error;
    }
  }
}

function planWeek(store: Store, config: Config, route: Route, now: number): void {
  const { db } = store;
  const plan = note(`canary-plan ${pairKey(route)}`, weekPlan);
  checkReady(store, config, route, now);
  const library = libraryOf(store, route);
  const basis = basisOf(db, config, route, library, now);
  const isPlanned = (last = plan.get(db)) =>
    last?.basis === basis && now < last.until && last.until <= now + WEEK_MS + HOUR_MS;
  if (isPlanned()) return;
  inTransaction(db, () => {
    if (isPlanned()) return;
    const random = unguessable();
    const count = Math.floor(route.settings.per_week + random());
    const items = drawItems(
      { db, config, route },
      () => freshItems(db, config, route, library, now),
      currentPlanted(db, route, basis, now),
      Math.min(count, weeklyCap(db, config, route, now) ?? count),
    );
    const moments = liveTraffic(db, config, route, now).moments(Math.max(count, ENOUGH_MOMENTS) * 10);
    const sendAt = () => randomMoment(moments, now, random);
    plant(db, config, { route, basis, items, sendAt, sendBy: now + WEEK_MS + DAY_MS }, now);
    // With nothing to send, look again soon: new approvals bring new mutants, and room in a person's queue.
    plan.set(db, { basis, until: now + (items.length === 0 && count > 0 ? HOUR_MS : WEEK_MS) });
  });
}

/** A time in the coming week. It follows the hours of live work, or a canary at 3 a.m. would stand out. */
function randomMoment(moments: readonly number[], now: number, random: Random): number {
  if (moments.length < ENOUGH_MOMENTS) return now + Math.floor(random() * WEEK_MS);
  const like = pick(moments, random) + Math.floor((random() - 0.5) * HOUR_MS);
  return now + ((like - now + 2 * WEEK_MS) % WEEK_MS);
}

/** Sends what is due, apart from what travels among real proposals. A backlog of scheduled ones goes one a pair at each call. */
export async function sendDue(store: Store, now: number, signal?: AbortSignal): Promise<void> {
  const { db } = store;
  const due = dueToSend(db, now);
  if (due.length === 0) return;
  const config = store.config();
  if (store.configProblem() || pauseOf(db, config)) return;
  const going = [...groupBy(due, pairKey).values()].flatMap((ofPair) => mayGo(store, config, ofPair, now));
  await eachAtMost(config.canaries.concurrency, going, signal, ({ proposal }) =>
    askChecker(store, store.config(), proposal, signal),
  );
}

/** Those of one pair's due canaries that its present settings allow. The rest are retired. */
export function mayGo(store: Store, config: Config, due: readonly Planted[], now: number): Planted[] {
  const route = due[0] && routeOrNone(config, due[0]);
  const isWanted = (canary: Planted) =>
    canary.via === route?.via && (canary.run !== undefined || route.settings.per_week > 0);
  retire(
    store.db,
    due.filter((canary) => !isWanted(canary)),
    "The pair's canary settings changed.",
    now,
  );
  if (!route) return [];
  const scheduled = due.find((canary) => isWanted(canary) && canary.run === undefined);
  const asked = due.filter((canary) => isWanted(canary) && canary.run !== undefined);
  return scheduled && hasRoom(store.db, config, route, scheduled, now) ? [...asked, scheduled] : asked;
}

function routeOrNone(config: Config, pair: PairName): Route | undefined {
  try {
    return routeOf(config, pair);
  } catch (error) {
    if (isUserError(error)) return undefined;
    throw error;
  }
}

/** Three jobs, so that a long run holds up neither a reveal nor next week's plan. */
export const CANARY_JOBS: readonly Job[] = [
  { name: "canary reveal", everyMs: 5000, run: revealDueCanaries },
  { name: "canary plan", everyMs: 60_000, run: planWeeks },
  { name: "canary send", everyMs: 2000, run: sendDue },
];
