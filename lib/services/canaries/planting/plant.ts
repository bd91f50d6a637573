import { hash, randomBytes } from "node:crypto";
import type { Db } from "@/db/connection";
import { DAY_MS } from "@/lib/base/days";
import { newSecret } from "@/lib/base/ids";
import { runningChecker } from "@/lib/figures/pairs/changes";
import { contentHashes } from "@/lib/model/canary/content";
import { type CanaryItem, committedFields, type Planted } from "@/lib/model/canary/planted";
import type { Config } from "@/lib/model/config/schema";
import { commitmentEvent, commitmentOf } from "@/lib/model/events/canaries";
import { newDraftId } from "@/lib/services/gate/drafts";
import { pick, type Random, seededRandom } from "@/lib/stats/random";
import { record } from "@/lib/store/ledger/append";
import { liveTraffic } from "@/lib/store/queries/live-traffic";
import { planted, plantedFor } from "@/lib/store/work/planted";
import { lookalikeId } from "../library/lookalike-id";
import { retire } from "../unseal/reveal";
import { drawBlanks } from "./blanks";
import { canarySettingsOf, isLivePath, type Route, replayedAskers } from "./route";
import { drawCanaries } from "./stock";

export interface Planting {
  route: Route;
  basis: string;
  items: readonly CanaryItem[];
  sendAt(index: number): number;
  sendBy: number;
  run?: string;
}

/** Lets a stopped server come back and reveal its expired canaries before their commitments count as overdue. */
const GRACE_MS = DAY_MS;
const RECORDING_MS = 60_000;

/** Seals a batch and commits to it in the ledger. Call it inside a transaction. */
export function plant(db: Db, config: Config, batch: Planting, now: number): Planted[] {
  const { route, basis, items, sendBy, run } = batch;
  if (items.length === 0) return [];
  const { maker, checker, via, panel, askers } = route;
  const challenger = via === "replay" ? route.settings.challenger : undefined;
  const answerWithin = answerTime(config, route);
  const samples = liveTraffic(db, config, route, now).samples();
  const random = unguessable();
  const canaries = items.map((item, index): Planted => {
    const like = samples.length > 0 ? pick(samples, random) : undefined;
    return {
      ...item,
      ...{ maker, checker, via, panel, basis, sendBy, answerWithin, run },
      sendAt: batch.sendAt(index),
      proposal: via === "inbox" ? newDraftId() : lookalikeId(like?.proposal),
      shownMaker: like?.maker ?? maker,
      hashes: item.blank ? [] : [...new Set([...contentHashes(item.content), ...(item.plainHashes ?? [])])],
      parts: [
        ...(challenger ? [{ checker, via, challenger }] : []),
        ...askers,
        ...(panel ? [{ checker, via }] : []),
      ].map((part) => ({ ...part, salt: newSecret() })),
    };
  });
  for (const canary of canaries) planted.put(db, canary.proposal, canary);
  const commitments = canaries.flatMap((canary) =>
    canary.parts.map((part) => commitmentOf(committedFields(canary, part))),
  );
  record(db, commitmentEvent.create(now, { commitments: commitments.sort(), due: sendBy + answerWithin + GRACE_MS }));
  return canaries;
}

/** How long after its sending a canary expires. A panel's seats are asked one after another. */
export function answerTime(config: Config, { maker, via, settings, askers }: Route): number {
  if (isLivePath(via)) return settings.deadline;
  return askers.reduce((sum, { checker }) => sum + canarySettingsOf(config, { maker, checker }).timeout, RECORDING_MS);
}

/** Changes with anything that decides which canaries a pair gets, and when. */
export function basisOf(db: Db, config: Config, route: Route, library: readonly CanaryItem[], now: number): string {
  const { via, askers, panel, settings } = route;
  // Mutants belong in the requests of one prompt, so an edit of it calls for a new plan.
  const replays = replayedAskers(route).map((pair) => [
    settings.challenger,
    runningChecker(db, config, pair, now).since,
  ]);
  const { mutators, per_week, decoy_share, deadline } = settings;
  const items = via === "inbox" ? "blanks" : library.map(({ item, truth, category }) => [item, truth, category]);
  return hash(
    "sha256",
    JSON.stringify([via, askers, panel, mutators, per_week, decoy_share, deadline, items, ...replays]),
  );
}

/** A pair's sealed canaries, once the unsent ones from earlier settings are retired. */
export function currentPlanted(db: Db, route: Route, basis: string, now: number): Planted[] {
  const stale = plantedFor(db, route).filter((canary) => canary.basis !== basis && canary.source !== "drill");
  retire(db, stale, "The pair's canary settings changed.", now);
  return plantedFor(db, route);
}

function notPlanted(items: readonly CanaryItem[], sealed: readonly Planted[]): CanaryItem[] {
  const taken = new Set(sealed.map(({ item }) => item));
  return items.filter(({ item }) => !taken.has(item));
}

export function unguessable(): Random {
  return seededRandom(randomBytes(32).toString("hex"));
}

/** Up to `count` canaries that the pair has neither had nor has among those `sealed`. */
export function drawItems(
  { db, config, route }: { db: Db; config: Config; route: Route },
  stock: () => CanaryItem[],
  sealed: readonly Planted[],
  count: number,
): CanaryItem[] {
  if (route.via === "inbox") return drawBlanks(db, config, route, count, unguessable());
  return drawCanaries(notPlanted(stock(), sealed), count, route.settings.decoy_share, unguessable());
}
