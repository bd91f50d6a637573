import { messageOf } from "@/lib/base/errors";
import { postHttp } from "@/lib/outbound/http";
import { revealDueCanaries } from "@/lib/services/canaries/reveal/due";
import { catchUpGate } from "@/lib/services/gate/job";
import { checkpointIfDue } from "@/lib/services/proof/checkpoint";
import { RETRACTING } from "@/lib/store/queries/retracting";
import type { Store } from "@/lib/store/store";
import { tidyOutbox } from "@/lib/store/work/outbox";
import { type Evaluation, evaluate } from "./evaluate";
import { tellOfFailure } from "./pass-failure";
import { notePass, passProblemNote, pingNote, previousPass, unstoredOf } from "./pass-notes";
import { queueCheckpoints, queueDigest } from "./scheduled-messages";

export const PUT_OFF = "An import is running, and figures are not judged in the middle of a file.";
const PING_ATTEMPTS = 3;

/** One pass: changes the alerts and queues all that is due, but sends nothing. Null where an import put it off. */
export async function runPass(store: Store, now: number): Promise<Evaluation | null> {
  const { db } = store;
  try {
    store.assertInPlace();
    catchUpGate(store, now);
    revealDueCanaries(store, now);
    const evaluation = evaluate(store, now);
    if (!evaluation) {
      if (passProblemNote.get(db) !== PUT_OFF) passProblemNote.set(db, PUT_OFF);
      return null;
    }
    await checkpointIfDue(db, now);
    queueCheckpoints(store, now);
    queueDigest(store, now);
    // A process that lacks a secret sees no channels, and must not take them for removed.
    // Ages are taken as of the previous pass, so that one pass under a wrong clock gives up on nothing.
    if (!store.configProblem()) tidyOutbox(db, store.config().alerts.channels, previousPass(db, now));
    notePass(db, now);
    unstoredOf(store).problem = null;
    return evaluation;
  } catch (error) {
    // One began since the evaluation. The next pass queues what this one could not.
    if (messageOf(error) === RETRACTING) return null;
    await tellOfFailure(store, `The last pass failed: ${messageOf(error)}`, now);
    throw error;
  }
}

/** Tells the dead-man's switch that a pass has finished. By POST, since a check can be set to ignore a GET. */
export async function ping(store: Store, now: number, signal?: AbortSignal): Promise<void> {
  const url = store.config().alerts.ping;
  if (!url) return;
  let error: string | null = null;
  for (let attempt = 0; attempt < PING_ATTEMPTS; attempt++) {
    const { detail, response } = await postHttp(url, "{}", { timeoutMs: 10_000, maxResponseBytes: 1024, signal });
    if (signal?.aborted) return;
    error = detail ?? null;
    if (response && response.status < 500) break;
  }
  pingNote.trySet(store.db, { at: now, error });
}
