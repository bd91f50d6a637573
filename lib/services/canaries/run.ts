import { countsOf } from "@/lib/figures/canaries/figures";
import type { CheckerAnswer, Planted } from "@/lib/model/canary/planted";
import type { CanaryVia, Tokens } from "@/lib/model/events/canaries";
import { countsAs } from "@/lib/model/events/canary-counts";
import type { Store } from "@/lib/store/store";
import { isLivePath } from "./planting/route";
import { askChecker, eachAtMost } from "./send";
import { type RunRequest, startRun } from "./start-run";
import { retire } from "./unseal/reveal";

export interface RunOptions {
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export interface RunResult
  extends Pick<ReturnType<typeof countsOf>, "bad" | "caught" | "good" | "false_rejections" | "inconclusive" | "catch"> {
  maker: string;
  checker: string;
  via: CanaryVia;
  requested: number;
  issued: number;
  /** Of those issued, how many wait for an agent's drafts or for the pipeline. */
  pending: number;
  /** Whether the pair ran out of canaries that this version of its checker has not seen. */
  exhausted: boolean;
  results: ReturnType<typeof resultOf>[];
  /** What replays used, the challenger's included. */
  tokens?: Tokens;
  challenger?: { model: string } & ReturnType<typeof countsOf>;
}

/** Issues canaries now and, where Dissent calls the checker itself, waits for the answers. */
export async function runCanaries(
  store: Store,
  request: RunRequest,
  { signal, onProgress }: RunOptions = {},
): Promise<RunResult> {
  const config = store.config();
  const { route, canaries } = startRun(store, request, Date.now(), { held: true });
  const { maker, checker, via } = route;
  const results: RunResult["results"] = [];
  const challenges: RunResult["results"] = [];
  const tokens = { input: 0, output: 0 };
  const pending = isLivePath(via) ? canaries.length : 0;
  try {
    if (!isLivePath(via)) {
      await eachAtMost(config.canaries.concurrency, canaries, signal, async ({ proposal }) => {
        const asked = await askChecker(store, config, proposal, signal);
        if (asked) results.push(resultOf(asked.canary, asked.answer));
        if (asked?.challenge) challenges.push(resultOf(asked.canary, asked.challenge));
        for (const answer of [asked?.answer, asked?.challenge]) {
          tokens.input += answer?.tokens?.input ?? 0;
          tokens.output += answer?.tokens?.output ?? 0;
        }
        onProgress?.(results.length, canaries.length);
      });
    }
  } finally {
    if (!isLivePath(via)) retire(store.db, canaries, "The run was stopped.", Date.now());
  }
  const { unanswered: _none, withdrawn: _alsoNone, ...counts } = countsOf(results.map(({ result }) => result));
  const model = route.settings.challenger;
  const exhausted = canaries.length < request.count;
  return {
    maker,
    checker,
    via,
    requested: request.count,
    issued: results.length + pending,
    pending,
    exhausted,
    ...counts,
    results,
    ...(via === "replay" && { tokens }),
    ...(via === "replay" && model && { challenger: { model, ...countsOf(challenges.map(({ result }) => result)) } }),
  };
}

function resultOf(
  { proposal, item, name, truth, category, source, defect }: Planted,
  { outcome, reason }: CheckerAnswer,
) {
  const result = countsAs({ outcome, truth, source });
  return {
    proposal,
    item,
    name: name ?? null,
    truth,
    category,
    result,
    defect: defect ?? null,
    reason: reason ?? null,
  };
}
