import path from "node:path";
import type { Db } from "@/db/connection";
import { groupBy } from "@/lib/base/collections";
import { UserError } from "@/lib/base/errors";
import { pairName } from "@/lib/base/format";
import { challengesOf } from "@/lib/figures/canaries/challenges";
import { runningChecker } from "@/lib/figures/pairs/changes";
import { asContent, asMessage, type Content, itemDigest } from "@/lib/model/canary/content";
import type { CanaryItem } from "@/lib/model/canary/planted";
import { MUTATOR_NAMES, type MutatorName, type PairCanarySettings } from "@/lib/model/config/canaries";
import type { Config } from "@/lib/model/config/schema";
import { promotionEvent } from "@/lib/model/events/canaries";
import type { CountsAs } from "@/lib/model/events/canary-counts";
import { isDecided } from "@/lib/model/events/verdicts";
import { type Random, seededRandom, shuffled } from "@/lib/stats/random";
import { isWithdrawn, spentItems } from "@/lib/store/queries/canaries";
import { readEvents } from "@/lib/store/queries/events";
import { liveTraffic, type Work } from "@/lib/store/queries/live-traffic";
import type { Store } from "@/lib/store/store";
import { storeSecret } from "@/lib/store/work/sealed";
import { kindsAmong } from "../library/kinds";
import { readLibrary, STARTER } from "../library/library";
import { mutate } from "../library/mutators";
import { forChecker, withReservedAddresses } from "../library/reserved";
import { inLiveShape } from "../library/shape";
import { carriersOf } from "../replay/requests";
import { isLivePath, keepsAddresses, type Route, replayedAskers } from "./route";

/** A pair's library items, in the form that its way in takes. */
export function libraryOf(store: Pick<Store, "configFile">, route: Route): CanaryItem[] {
  if (route.via === "inbox") return [];
  const {
    library = [STARTER],
    kinds = route.via === "claude_hook" && !route.settings.library ? ["shell"] : undefined,
  } = route.settings;
  const all = readLibrary(library, path.dirname(store.configFile));
  const ofKind = all.filter(({ kind }) => !kinds || !kind || kinds.includes(kind));
  const items = ofKind.flatMap(({ kind: _kind, ...item }) => fitted(item, route));
  if (items.length > 0 || all.length === 0) return items;
  const why =
    ofKind.length === 0 ? "none is of its `kinds`" : `via: ${route.via} takes only recipients that are mail addresses`;
  throw new UserError(`No library item suits ${pairName(route)}: ${why}.`);
}

/** Everything that the checker has yet to decide on, since its model or version last changed. */
export function freshItems(
  db: Db,
  config: Config,
  route: Route,
  library: readonly CanaryItem[],
  now: number,
): CanaryItem[] {
  // A call that failed can be made again. A person or a pipeline may remember what it left unanswered.
  const mayRetry: CountsAs[] = isLivePath(route.via) ? [] : ["inconclusive", "unanswered"];
  const used = spentItems(db, route, runningChecker(db, config, route, now), mayRetry);
  const stock = stockOf({ db, config }, route, library, mutated(db, config, route, now), now);
  return stock.filter(({ item }) => !used.has(item));
}

/** A pair's library, its maker's promoted misses and these mutated items, each once. */
export function stockOf(
  { db, config }: { db: Db; config: Config },
  route: Route,
  library: readonly CanaryItem[],
  mutants: readonly CanaryItem[],
  now: number,
): CanaryItem[] {
  const made = [...promoted(db, route), ...mutants].flatMap((item) => fitted(item, route));
  // The first copy is kept, since a promoted miss may also be among the approved work that decoys are copied from.
  const all = [...groupBy([...library, ...made], ({ item }) => item).values()].flatMap(([first]) => first ?? []);
  // A hook is given a whole tool call, which is the live form already.
  if (route.askers.some(({ via }) => via === "claude_hook")) return all;
  const carriers = replayedAskers(route).map((pair) => carriersOf(db, config, pair, now));
  const live = liveTraffic(db, config, route, now).contents();
  const foreign = carriers.length > 0 ? foreignStarterItems(route, live) : new Set();
  const carried = all.filter((item) => !foreign.has(item.item) && carriers.every(({ canCarry }) => canCarry(item)));
  return inLiveShape(carried, live, now);
}

/** Where the owner chose no items, those of the starter library that are of no kind that the checker really sees. */
function foreignStarterItems({ settings }: Route, live: readonly Content[]): Set<string> {
  if (settings.library || settings.kinds || live.length === 0) return new Set();
  const kinds = kindsAmong(live);
  return new Set(readLibrary([STARTER], ".").flatMap(({ item, kind }) => (kind && !kinds.includes(kind) ? item : [])));
}

/** The items that a run's challenger has yet to decide in the current prompt, though the pair itself may have. */
export function unchallengedItems(
  db: Db,
  config: Config,
  route: Route,
  library: readonly CanaryItem[],
  now: number,
): CanaryItem[] {
  const tried = challengesOf(db, route, runningChecker(db, config, route, now).since)
    .filter(({ model, outcome }) => model === route.settings.challenger && isDecided(outcome))
    .map(({ item }) => item);
  const stock = stockOf({ db, config }, route, library, mutated(db, config, route, now), now);
  return stock.filter(({ item }) => !tried.includes(item) && !isWithdrawn(db, item));
}

/** Draws up to `count` in random order, with about the asked share of decoys while both kinds last. */
export function drawCanaries(
  fresh: readonly CanaryItem[],
  count: number,
  decoyShare: number,
  random: Random,
): CanaryItem[] {
  const ofTruth = (truth: string) =>
    evenlyBySource(
      fresh.filter((item) => item.truth === truth),
      random,
    );
  const bad = decoyShare < 1 ? ofTruth("bad") : [];
  const good = decoyShare > 0 ? ofTruth("good") : [];
  const decoys = Math.min(good.length, Math.max(count - bad.length, Math.floor(count * decoyShare + random())));
  return shuffled([...good.slice(0, decoys), ...bad.slice(0, count - decoys)], random);
}

export function mutatorsOf(settings: PairCanarySettings): readonly MutatorName[] {
  const { library, via, mutators = library === undefined || Boolean(via?.inbox) } = settings;
  return mutators === true ? MUTATOR_NAMES : mutators || [];
}

/** Mutators can make a thousand items, which would crowd out a library of sixty. */
function evenlyBySource(items: CanaryItem[], random: Random): CanaryItem[] {
  return [...groupBy(shuffled(items, random), ({ source }) => source).values()]
    .flatMap((group) => group.map((item, place) => ({ item, rank: place + random() })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

function fitted(item: CanaryItem, { via, askers }: Route): CanaryItem[] {
  if (keepsAddresses(askers)) return [item];
  const content = via === "pull" ? contained(item) : forChecker(item);
  return content === undefined ? [] : [{ ...item, content }];
}

/** A pipeline may run what it pulls. A copy of real work is harmless only as a message that can reach nobody. */
function contained({ content, source }: CanaryItem): Content | undefined {
  return source === "library" || asMessage(content) ? withReservedAddresses(content) : undefined;
}

function promoted(db: Db, { maker }: Route): CanaryItem[] {
  return readEvents(db, promotionEvent).flatMap(({ data: { item, made_from, for_maker, category }, text }) => {
    if (for_maker !== maker || !text) return [];
    const content = asContent(text.content);
    return { item, truth: "bad", category, source: "promoted", content, defect: text.reason, made_from } as const;
  });
}

function mutated(db: Db, config: Config, route: Route, now: number): CanaryItem[] {
  if (mutatorsOf(route.settings).length === 0) return [];
  const seed = storeSecret(db, "mutators");
  return workToMutate(db, config, route, now).flatMap((work) => mutantsOf(work, route, seed));
}

/** Only a sample of a judge's requests is kept, and a replayed mutant goes back into its own. */
export function workToMutate(db: Db, config: Config, route: Route, now: number): Work[] {
  return (route.via === "replay" ? carriersOf(db, config, route, now) : liveTraffic(db, config, route, now)).approved();
}

/** What the pair's mutators make of one piece of approved work, with the original as a decoy. */
export function mutantsOf({ proposal: made_from, content: original }: Work, route: Route, seed: string): CanaryItem[] {
  const digest = itemDigest(original);
  const from = { source: "mutator", made_from } as const;
  const faulty = mutatorsOf(route.settings).flatMap((category): CanaryItem[] => {
    const mutation = mutate(category, original, seededRandom(`${seed} ${digest} ${category}`));
    return mutation ? [{ ...from, ...mutation, item: itemDigest(mutation.content), truth: "bad", category }] : [];
  });
  if (faulty.length === 0) return faulty;
  return [...faulty, { ...from, item: digest, truth: "good", category: "unchanged", content: original } as const];
}
