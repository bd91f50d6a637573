import { randomUUID } from "node:crypto";
import { inSnapshot } from "@/db/connection";
import { compareText } from "@/lib/base/collections";
import { dayOf } from "@/lib/base/days";
import { UserError } from "@/lib/base/errors";
import { pairName } from "@/lib/base/format";
import type { CanaryItem, CheckerAnswer } from "@/lib/model/canary/planted";
import { claimOn, type PairName, settingsOf } from "@/lib/model/config/pairs";
import type { CanaryVia } from "@/lib/model/events/canaries";
import { countsAs } from "@/lib/model/events/canary-counts";
import type { StoreLocation } from "@/lib/store/location";
import { openView, type StoreView } from "@/lib/store/view";
import { inconclusive, shortened } from "../checkers/answer";
import { isLivePath, type Route, routeOf } from "../planting/route";
import type { RunOptions } from "../run";
import { askEach, eachAtMost } from "../send";
import { checkReady } from "../start-run";
import { answerFor } from "../unseal/reveal";
import { type Comparison, compareWith, readBaseline } from "./baseline";
import { type Check, checksOf, type Limits, MOST_UNDECIDED } from "./checks";
import { testItems } from "./items";
import { type ItemResult, RESULTS, type Tally, tally } from "./results";

export interface TestRequest extends PairName, StoreLocation {
  minCatch?: string;
  maxFalseRejections?: string;
  baseline?: string;
}

export interface TestResult extends PairName, Tally, Limits {
  via: CanaryVia;
  passed: boolean;
  checks: Check[];
  store: string | null;
  withdrawn: number;
  baseline: Comparison | null;
  results: ItemResult[];
}

/** Puts everything in a pair's library to its checker and judges the answers. It stores nothing. */
export async function testChecker(request: TestRequest, now: number, watch: RunOptions = {}): Promise<TestResult> {
  const min_catch = shareIn("--min-catch", request.minCatch);
  const max_false_rejections = shareIn("--max-false-rejections", request.maxFalseRejections);
  const view = openView(request);
  try {
    const { db, config, store } = view;
    const earlier = request.baseline === undefined ? undefined : readBaseline(request.baseline);
    const route = routeOf(config, request);
    const { maker, checker, via } = route;
    if (isLivePath(via)) {
      throw new UserError(
        `A test calls the checker itself, and ${pairName(route)} has via: ${via}. ` +
          "Name a config that gives the pair a `via` of command, claude_hook, http, openai or replay.",
      );
    }
    checkReady(view, config, route, now);
    const { items, withdrawn } = inSnapshot(db, () => testItems(view, route, earlier, now));
    const results = await askAll(view, route, items, watch);
    if (watch.signal?.aborted) throw new UserError("The test was stopped before it finished.");

    const claim = claimOn(settingsOf(config, route).claims, dayOf(now, config.timezone))?.catch_rate ?? null;
    const limits = { claim, min_catch, max_false_rejections };
    const baseline = earlier ? compareWith(earlier, results) : null;
    const checks = checksOf(results, limits, baseline);
    const passed = checks.every((check) => check.passed);
    return { maker, checker, via, passed, checks, ...tally(results), ...limits, store, withdrawn, baseline, results };
  } finally {
    view.close();
  }
}

/** A checker that is down would otherwise cost a time-out for every item. */
const TRIES_BEFORE_GIVING_UP = 10;
const NOT_ASKED = inconclusive("It was not asked, since none of the first items got a verdict.");

async function askAll(
  view: StoreView,
  route: Route,
  items: readonly CanaryItem[],
  { signal, onProgress }: RunOptions,
): Promise<ItemResult[]> {
  const answers = new Map<string, CheckerAnswer>();
  const patience = Math.max(TRIES_BEFORE_GIVING_UP, items.length * MOST_UNDECIDED);
  let hasAnswered = false;
  // A library often lists its bad items first. The order of their digests tells the checker nothing.
  const inOrder = items.toSorted((a, b) => compareText(a.item, b.item));
  await eachAtMost(view.config.canaries.concurrency, inOrder, signal, async ({ item, content, made_from }) => {
    if (!hasAnswered && answers.size > patience) return;
    // A new id each time, so that a checker that keeps its answers by id cannot give an older version's.
    const question = { proposal: randomUUID(), maker: route.maker, content };
    const answer = answerOf(route, await askEach(view, view.config, { ...route, item, made_from }, question, signal));
    hasAnswered ||= answer.outcome !== "inconclusive";
    answers.set(item, answer);
    onProgress?.(answers.size, items.length);
  });
  return items.map((item) => resultOf(item, answers.get(item.item) ?? NOT_ASKED));
}

/** A panel's seats leave no events of their own here, so its answer carries their reasons. */
function answerOf(route: Route, answers: Map<string, CheckerAnswer>): CheckerAnswer {
  const answer = answerFor(route, answers)(route);
  if (!route.panel) return answer;
  const votes = [...answers].map(([seat, { outcome, reason }]) => `${seat}: ${outcome}${reason ? ` (${reason})` : ""}`);
  return { ...answer, reason: shortened(votes.join(", ")) };
}

function resultOf(canary: CanaryItem, { outcome, reason }: CheckerAnswer): ItemResult {
  const { item, name = null, truth, category, source, made_from = null, defect = null } = canary;
  const counted = countsAs({ outcome, truth, source });
  const result = RESULTS.find((known) => known === counted) ?? "inconclusive";
  return { item, name, truth, category, source, made_from, result, defect, reason: reason ?? null };
}

function shareIn(flag: string, given: string | undefined): number | null {
  if (given === undefined) return null;
  const [, digits, sign] = /^(\d+\.?\d*|\.\d+) ?(%)?$/.exec(given.trim()) ?? [];
  const share = Number(sign ? `${digits}e-2` : digits);
  if (share <= 1) return share;
  throw new UserError(`${flag} takes a share from 0 to 1 or a percentage, such as 0.8 or 80%, and not "${given}".`);
}
