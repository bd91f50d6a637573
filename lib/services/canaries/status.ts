import { z } from "zod";
import type { Db } from "@/db/connection";
import { WEEK_MS } from "@/lib/base/days";
import { isUserError, UserError } from "@/lib/base/errors";
import { challengesOf } from "@/lib/figures/canaries/challenges";
import { runningChecker } from "@/lib/figures/pairs/changes";
import type { PairName } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { VIAS } from "@/lib/model/events/canaries";
import { replayTokens } from "@/lib/store/queries/canaries";
import { liveTraffic } from "@/lib/store/queries/live-traffic";
import type { Store } from "@/lib/store/store";
import { plantedWith } from "@/lib/store/work/planted";
import { drillState } from "./drill";
import { wouldStandOut } from "./library/lookalike-id";
import { whyNoneFits } from "./planting/blanks";
import { pairsWithCanaries } from "./planting/pairs";
import { pauseOf } from "./planting/pause";
import { weeklyCap } from "./planting/queue-cap";
import { canarySettingsOf, isLivePath, type Route, routeOf } from "./planting/route";
import { freshItems, libraryOf, mutatorsOf } from "./planting/stock";
import { carriersOf, noOwnWork } from "./replay/requests";
import { checkReady, lastRun } from "./start-run";

const tokens = z.object({ input: z.number(), output: z.number() });

export const canaryStatus = z.object({
  maker: z.string(),
  checker: z.string(),
  via: z.enum([...VIAS, "seats"]).nullable(),
  per_week: z.number(),
  problem: z.string().nullable().describe("Why it can be given no canary just now"),
  drill: z.enum(["none", "unproven", "failed", "passed"]).nullable(),
  unseen: z.object({ bad: z.int(), good: z.int() }).nullable().describe("Library and promoted items not yet used"),
  mutators: z.boolean(),
  exhausted: z.boolean().describe("Whether no known-bad canary is left, from a mutator either"),
  ids_stand_out: z.boolean().describe("Whether live ids are so short that a canary's must be longer"),
  weekly_cap: z.int().nullable().describe("How many a week fit into a person's queue"),
  challenger: z.string().nullable().describe("The model that is asked in each replay too"),
  challenged: z.string().nullable().describe("The challenger that answered last, in the current prompt"),
  own_work_only: z
    .boolean()
    .describe("Whether replays leave out the library, since requests hold context for their own work"),
  tokens: z.object({ last_7_days: tokens, total: tokens }).nullable().describe("What its replays have used"),
  run: z
    .object({ done: z.int(), asking: z.int().describe("Sent, and not yet answered"), total: z.int() })
    .nullable()
    .describe("A run under way"),
});
export type CanaryStatus = z.infer<typeof canaryStatus>;

/** How a pair's canaries stand. Nothing in it depends on a sealed canary that travels among real proposals. */
export function canaryStatusOf(store: Store, config: Config, { maker, checker }: PairName, now: number): CanaryStatus {
  const { db } = store;
  const settings = canarySettingsOf(config, { maker, checker });
  const status: CanaryStatus = {
    ...{ maker, checker, via: null, per_week: settings.per_week, problem: null, drill: null, unseen: null },
    ...{
      mutators: mutatorsOf(settings).length > 0,
      exhausted: false,
      ids_stand_out: false,
      weekly_cap: null,
      run: null,
      challenger: settings.challenger ?? null,
      challenged: null,
      own_work_only: false,
      tokens: null,
    },
  };
  try {
    const route = routeOf(config, status);
    status.via = route.via;
    status.drill = route.via === "pull" ? drillState(db, route) : null;
    status.weekly_cap = weeklyCap(db, config, route, now);
    status.ids_stand_out =
      route.via !== "inbox" &&
      route.via !== "replay" &&
      liveTraffic(db, config, route, now)
        .samples()
        .some(({ proposal }) => wouldStandOut(proposal));
    status.run = runUnderWay(db, route);
    if (route.via === "replay") {
      status.tokens = { last_7_days: replayTokens(db, route, now - WEEK_MS), total: replayTokens(db, route) };
      const challenges = challengesOf(db, route, runningChecker(db, config, route, now).since);
      status.challenged = challenges.sort((a, b) => a.seq - b.seq).at(-1)?.model ?? null;
      status.own_work_only = !carriersOf(db, config, route, now).takesLibrary;
    }
    if (route.via === "inbox") {
      checkReady(store, config, route, now);
      return { ...status, problem: whyNoneFits(db, config, route) ?? null };
    }
    const unmutated = { ...route, settings: { ...settings, mutators: false } };
    const unseen = freshItems(db, config, unmutated, libraryOf(store, route), now);
    const bad = unseen.filter(({ truth }) => truth === "bad").length;
    status.unseen = { bad, good: unseen.length - bad };
    const isSpent = bad === 0 && !freshItems(db, config, route, [], now).some(({ truth }) => truth === "bad");
    if (isSpent && status.own_work_only) throw new UserError(noOwnWork(route), 409);
    status.exhausted = isSpent;
    checkReady(store, config, route, now);
  } catch (error) {
    if (!isUserError(error)) throw error;
    status.problem = error.message;
  }
  return status;
}

/** Every pair that the config gives canaries. */
export function allStatuses(store: Store, now: number): { paused: boolean; pairs: CanaryStatus[] } {
  const config = store.config();
  const pairs = pairsWithCanaries(store.db, config).map((pair) => canaryStatusOf(store, config, pair, now));
  return { paused: pauseOf(store.db, config) !== null, pairs };
}

function runUnderWay(db: Db, route: Route): CanaryStatus["run"] {
  const run = isLivePath(route.via) ? undefined : lastRun(route).get(db);
  const left = run ? plantedWith(db, "run", run.id) : [];
  const asking = left.filter(({ sent }) => sent !== undefined).length;
  return run && left.length > 0 ? { done: run.total - left.length, asking, total: run.total } : null;
}
