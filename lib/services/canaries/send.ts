import path from "node:path";
import { type Db, inTransaction } from "@/db/connection";
import { isUserError } from "@/lib/base/errors";
import { runningChecker } from "@/lib/figures/pairs/changes";
import type { CheckerAnswer, Commitment, Planted } from "@/lib/model/canary/planted";
import type { ViaSettings } from "@/lib/model/config/canaries";
import type { PairName } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import type { Store } from "@/lib/store/store";
import { planted } from "@/lib/store/work/planted";
import { inconclusive } from "./checkers/answer";
import type { CallOptions, Question } from "./checkers/call";
import { askClaudeHook } from "./checkers/claude-hook";
import { askCommand } from "./checkers/command";
import { askHttp } from "./checkers/http";
import { askOpenai } from "./checkers/openai";
import { askReplay, type Replay } from "./checkers/replay";
import { forChecker } from "./library/reserved";
import { pauseOf } from "./planting/pause";
import { canarySettingsOf, keepsAddresses } from "./planting/route";
import { type Carried, carriersOf } from "./replay/requests";
import { answerFor, reveal } from "./unseal/reveal";

/** Marks a canary as sent. Undefined where another process has taken it, or canaries have been paused meanwhile. */
export function markSent(db: Db, config: Config, proposal: string, now: number): Planted | undefined {
  return inTransaction(db, () => {
    const canary = planted.get(db, proposal);
    if (!canary || canary.sent !== undefined || canarySettingsOf(config, canary).paused) return undefined;
    // A drill is how a pipeline shows that it is fixed, so it may go during a pause.
    if (canary.source !== "drill" && pauseOf(db, config)) return undefined;
    const parts = canary.parts.map((part) => ({
      ...part,
      ...runningChecker(db, config, { maker: canary.maker, checker: part.checker }, now),
    }));
    const sent = { ...canary, parts, sent: now };
    planted.put(db, proposal, sent);
    return sent;
  });
}

export function questionOf({ proposal, shownMaker, content }: Planted): Question {
  return { proposal, maker: shownMaker, content };
}

const REAL_RECIPIENT = "It was not sent, since it names a recipient who could really be reached.";

/** Puts a canary to a checker that Dissent calls, or to each seat of a panel, and reveals it. */
export async function askChecker(store: Store, config: Config, proposal: string, signal?: AbortSignal) {
  const canary = markSent(store.db, config, proposal, Date.now());
  if (!canary) return undefined;
  // It may have been planned for another way in, which keeps real recipients.
  const content = keepsAddresses(canary.parts) ? canary.content : forChecker(canary);
  const question = content === undefined ? undefined : { ...questionOf(canary), content };
  const model = canary.parts.find(({ challenger }) => challenger)?.challenger;
  const [answers, challenge] = await Promise.all([
    question
      ? askEach(store, config, canary, question, signal)
      : new Map(askedFor(canary).map((checker) => [checker, inconclusive(REAL_RECIPIENT)])),
    question && model
      ? replay(store.db, config, { ...canary, model }, callOptions(store, config, canary, signal))
      : undefined,
  ]);
  const ownAnswer = answerFor(canary, answers);
  const answerOf = (part: Commitment) => (part.challenger && challenge) || ownAnswer(part);
  return reveal(store.db, canary, answerOf, Date.now()) ? { canary, answer: ownAnswer(canary), challenge } : undefined;
}

type Addressee = Pick<Planted, "maker" | "checker" | "panel"> & Carried;

/** The answer of a pair's checker, or of each seat of its panel. It records nothing. */
export async function askEach(
  store: Pick<Store, "db" | "configFile">,
  config: Config,
  to: Addressee,
  question: Question,
  signal?: AbortSignal,
): Promise<Map<string, CheckerAnswer>> {
  const answers = new Map<string, CheckerAnswer>();
  for (const checker of askedFor(to)) {
    const pair = { maker: to.maker, checker };
    const { via } = canarySettingsOf(config, pair);
    const options = callOptions(store, config, pair, signal);
    const answer = via?.replay
      ? replay(store.db, config, { ...to, ...pair, content: question.content }, options)
      : call(via, question, options);
    answers.set(checker, await answer);
  }
  return answers;
}

function callOptions(
  { configFile }: Pick<Store, "configFile">,
  config: Config,
  pair: PairName,
  signal?: AbortSignal,
): CallOptions {
  const timeoutMs = canarySettingsOf(config, pair).timeout;
  return { dir: path.dirname(configFile), timeoutMs, maxOutputBytes: config.canaries.max_output_bytes, signal };
}

/** The request is chosen only now, since the prompt may have changed or a request been erased since the planning. */
async function replay(
  db: Db,
  config: Config,
  canary: PairName & Carried & Pick<Replay, "content" | "model">,
  options: CallOptions,
): Promise<CheckerAnswer> {
  try {
    const { judge, requestFor } = carriersOf(db, config, canary, Date.now());
    const request = requestFor(canary);
    if (!request) return { outcome: "unsent", reason: "No kept request of the current prompt fits it any more." };
    return await askReplay({ judge, request, content: canary.content, model: canary.model }, options);
  } catch (error) {
    if (!isUserError(error)) throw error;
    return { outcome: "unsent", reason: error.message };
  }
}

function askedFor({ checker, panel }: Addressee): readonly string[] {
  return panel?.seats ?? [checker];
}

/** Works through a queue, a few at a time. It stops taking more once `signal` aborts. */
export async function eachAtMost<Item>(
  concurrency: number,
  items: readonly Item[],
  signal: AbortSignal | undefined,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const queue = items.values();
  const worker = async () => {
    for (const item of queue) if (!signal?.aborted) await work(item);
  };
  await Promise.all(Array.from({ length: concurrency }, worker));
}

async function call(via: ViaSettings | undefined, question: Question, options: CallOptions): Promise<CheckerAnswer> {
  if (via?.command) return askCommand(via.command, via, question, options);
  if (via?.claude_hook) return askClaudeHook(via.claude_hook, via, question, options);
  if (via?.http) return askHttp(via.http, via, question, options);
  if (via?.openai) return askOpenai(via.openai, via, question, options);
  return inconclusive("The config no longer says how to call this checker.");
}
