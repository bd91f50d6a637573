import path from "node:path";
import { z } from "zod";
import { inTransaction } from "@/db/connection";
import { DAY_MS, WEEK_MS } from "@/lib/base/days";
import { UserError } from "@/lib/base/errors";
import { pairName } from "@/lib/base/format";
import { newId } from "@/lib/base/ids";
import type { Planted } from "@/lib/model/canary/planted";
import { MAX_BATCH } from "@/lib/model/config/canaries";
import { missingKey } from "@/lib/model/config/judges";
import { pairKey } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { name } from "@/lib/model/config/values";
import type { Store } from "@/lib/store/store";
import { note } from "@/lib/store/work/notes";
import { planted } from "@/lib/store/work/planted";
import { readPrompt } from "./checkers/openai";
import { drillState, needsDrill } from "./drill";
import { checkPlantable } from "./planting/blanks";
import { pauseOf } from "./planting/pause";
import { answerTime, basisOf, currentPlanted, drawItems, plant } from "./planting/plant";
import { canarySettingsOf, isLivePath, type Route, replayedAskers, routeOf, withChallenger } from "./planting/route";
import { freshItems, libraryOf, unchallengedItems } from "./planting/stock";
import { carriersOf, noOwnWork } from "./replay/requests";
import { revealDueCanaries } from "./reveal/due";

const COUNT = `Expected a whole number from 1 to ${MAX_BATCH}`;

export const pairRequest = z.strictObject({ maker: z.string().min(1), checker: z.string().min(1) });
export const runRequest = pairRequest.extend({
  count: z.int(COUNT).min(1, COUNT).max(MAX_BATCH, COUNT),
  challenger: name.optional().describe("With via: replay, a model that is asked the same, for the comparison"),
});
export type RunRequest = z.infer<typeof runRequest>;

export interface StartedRun {
  route: Route;
  /** Fewer than were asked for, where the pair has no more fresh ones. */
  canaries: Planted[];
}

export function lastRun(pair: Pick<Route, "maker" | "checker">) {
  return note(`canary-run ${pairKey(pair)}`, z.object({ id: z.string(), total: z.int() }));
}

/**
 * Commits to a run's canaries, taking the pair's scheduled ones first. The scheduler sends them at once, unless the
 * caller will (`held`).
 */
export function startRun(
  store: Store,
  { count, challenger, ...pair }: RunRequest,
  now: number,
  { held = false } = {},
): StartedRun {
  const { db } = store;
  const config = store.config();
  const usual = routeOf(config, pair);
  const route = withChallenger(usual, challenger);
  revealDueCanaries(store, now);
  checkReady(store, config, route, now);
  const library = libraryOf(store, route);
  const basis = basisOf(db, config, usual, library, now);
  const run = newId("run");
  // Long enough for the slowest run, and short enough that a killed one soon gives its items back.
  const slowest = (Math.ceil(count / config.canaries.concurrency) + 1) * answerTime(config, route);
  // An agent may take days to write the drafts that the Inbox's are made from.
  const sendBy = now + (route.via === "inbox" ? WEEK_MS : Math.min(DAY_MS / 2, slowest));
  const sendAt = held && !isLivePath(route.via) ? sendBy : now;

  return inTransaction(db, () => {
    const sealed = currentPlanted(db, route, basis, now);
    const scheduled = sealed.filter((canary) => canary.sent === undefined && canary.run === undefined);
    // The scheduled ones are committed with the config's challenger, and no other can be added to them.
    if (route.settings.challenger !== usual.settings.challenger) scheduled.length = 0;
    const forward = scheduled.slice(0, count).map((canary) => ({
      ...canary,
      run,
      sendAt,
      // Its commitment is due by the time that it was planned with.
      sendBy: canary.blank ? canary.sendBy : sendBy,
    }));
    for (const canary of forward) planted.put(db, canary.proposal, canary);
    const stock = route.via === "replay" && route.settings.challenger ? unchallengedItems : freshItems;
    const fresh = () => stock(db, config, route, library, now);
    const items = drawItems({ db, config, route }, fresh, sealed, count - forward.length);
    const canaries = [
      ...forward,
      ...plant(db, config, { route, basis, items, sendAt: () => sendAt, sendBy, run }, now),
    ];
    if (canaries.length === 0 && route.via === "replay" && !carriersOf(db, config, route, now).takesLibrary) {
      throw new UserError(noOwnWork(route), 409);
    }
    if (canaries.length > 0) lastRun(route).set(db, { id: run, total: canaries.length });
    return { route, canaries };
  });
}

/** Refuses a run that could only end with every canary unsent or inconclusive. */
export function checkReady(
  { db, configFile }: Pick<Store, "db" | "configFile">,
  config: Config,
  route: Route,
  now: number,
): void {
  const pause = pauseOf(db, config);
  if (pause) throw new UserError(pause.message, 409);
  if (route.settings.paused) throw new UserError(`The config pauses the canaries of ${pairName(route)}.`, 409);
  if (route.via === "inbox") checkPlantable(db, config, route);
  const drill = route.via === "pull" ? drillState(db, route) : "passed";
  if (drill !== "passed") throw new UserError(needsDrill(route, drill), 409);
  for (const pair of replayedAskers(route)) {
    const missing = missingKey(carriersOf(db, config, pair, now).judge);
    if (missing) throw new UserError(missing, 409);
  }
  for (const { checker } of route.askers) {
    const openai = canarySettingsOf(config, { maker: route.maker, checker }).via?.openai;
    if (openai) readPrompt(openai, path.dirname(configFile));
  }
}
