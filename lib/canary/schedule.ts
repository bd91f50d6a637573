import { setImmediate } from "node:timers/promises";
import { inTransaction } from "@/db/connection";
import { groupBy } from "@/lib/collections";
import { type PairName, pairKey } from "@/lib/config/pairs";
import type { Config } from "@/lib/config/schema";
import { isUserError, messageOf } from "@/lib/errors";
import { pick, type Random } from "@/lib/stats/random";
import { note } from "@/lib/store/notes";
import type { Store } from "@/lib/store/store";
import { DAY_MS } from "@/lib/time/days";
import { liveTraffic, WEEK_MS } from "./live-traffic";
import { pauseOf } from "./pause";
import { basisOf, currentPlanted, notPlanted, plant, unguessable } from "./plant";
import { type Planted, plantedWhere, retire } from "./planted";
import { hasRoom, weeklyCap } from "./queue-cap";
import { type Route, routeOf } from "./route";
import { askChecker, eachAtMost, submitToInbox } from "./send";
import { checkReady } from "./start-run";
import { drawCanaries, freshItems, libraryOf } from "./stock";

const HOUR_MS = 3_600_000;
/** With fewer live verdicts in a week, their times say little about when work arrives. */
const ENOUGH_MOMENTS = 20;

/** Commits to the coming week's canaries for each pair whose last week has run out, or whose settings have changed. */
export async function planWeeks(store: Store, now: number, signal?: AbortSignal): Promise<void> {
  const config = store.config();
  if (store.configProblem()) return;
  for (const pair of config.pairs) {
    if (!pair.canaries?.per_week || signal?.aborted) continue;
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
  const plan = note<{ basis: string; until: number }>(`canary-plan ${pairKey(route)}`);
  checkReady(store, config, route);
  const library = libraryOf(store, route);
  const basis = basisOf(route, library);
  const isPlanned = (last = plan.get(db)) => last?.basis === basis && now < last.until;
  if (isPlanned()) return;
  inTransaction(db, () => {
    if (isPlanned()) return;
    const random = unguessable();
    const { per_week, decoy_share } = route.settings;
    const count = Math.floor(per_week + random());
    const fresh = notPlanted(freshItems(db, config, route, library, now), currentPlanted(db, route, basis, now));
    const items = drawCanaries(fresh, Math.min(count, weeklyCap(db, config, route, now) ?? count), decoy_share, random);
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

/** Sends what is due, apart from what a pipeline will pull. A backlog of scheduled ones goes one a pair at each call. */
export async function sendDue(store: Store, now: number, signal?: AbortSignal): Promise<void> {
  const { db } = store;
  const due = plantedWhere(
    db,
    "value ->> 'sendAt' <= ? AND value ->> 'sent' IS NULL AND value ->> 'sendBy' >= ? AND value ->> 'via' <> 'pull'",
    now,
    now,
  );
  if (due.length === 0) return;
  const config = store.config();
  if (store.configProblem() || pauseOf(db, config)) return;
  const going = [...groupBy(due, pairKey).values()].flatMap((ofPair) => mayGo(store, config, ofPair, now));
  await eachAtMost(config.canaries.concurrency, going, signal, async (canary) => {
    if (canary.via !== "inbox") return askChecker(store, store.config(), canary.proposal, signal);
    try {
      return submitToInbox(store, config, canary.proposal, now);
    } catch (error) {
      if (!isUserError(error)) throw error;
      return retire(db, [canary], `The gate would not take it: ${messageOf(error)}`, now);
    }
  });
}

/** Of one pair's due canaries, those that its settings as they stand now let go. */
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
