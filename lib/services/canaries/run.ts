import { countsOf } from "@/lib/figures/canaries/figures";
import type { CheckerAnswer, Planted } from "@/lib/model/canary/planted";
import type { CanaryVia } from "@/lib/model/events/canaries";
import { countsAs } from "@/lib/model/events/canary-counts";
import type { Store } from "@/lib/store/store";
import { isLivePath } from "./planting/route";
import { retire } from "./reveal/reveal";
import { askChecker, eachAtMost, submitToInbox } from "./send";
import { type RunRequest, startRun } from "./start-run";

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
  /** Of those issued, how many wait in the Inbox or for the pipeline. */
  pending: number;
  /** Whether the pair ran out of canaries that this version of its checker has not seen. */
  exhausted: boolean;
  results: ReturnType<typeof resultOf>[];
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
  let pending = via === "pull" ? canaries.length : 0;
  try {
    if (via === "inbox") {
      pending = canaries.filter(({ proposal }) => submitToInbox(store, config, proposal, Date.now())).length;
    } else if (!isLivePath(via)) {
      await eachAtMost(config.canaries.concurrency, canaries, signal, async ({ proposal }) => {
        const asked = await askChecker(store, config, proposal, signal);
        if (asked) results.push(resultOf(asked.canary, asked.answer));
        onProgress?.(results.length, canaries.length);
      });
    }
  } finally {
    if (via !== "pull") retire(store.db, canaries, "The run was stopped.", Date.now());
  }
  const { unanswered: _none, withdrawn: _alsoNone, ...counts } = countsOf(results.map(({ result }) => result));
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
