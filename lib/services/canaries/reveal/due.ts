import { type Db, inTransaction } from "@/db/connection";
import { whenWritable } from "@/db/write-lock";
import type { CheckerAnswer, Planted } from "@/lib/model/canary/planted";
import { partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import type { CanaryOutcome, DrillResult } from "@/lib/model/events/canaries";
import { gateEvent } from "@/lib/model/events/gate";
import { RETRACTED } from "@/lib/model/events/holds";
import type { NewEvent } from "@/lib/model/events/leaf";
import { isDecided, isDisagreement, verdictEvent } from "@/lib/model/events/verdicts";
import { closeDraft } from "@/lib/services/gate/drafts";
import { storedReleases } from "@/lib/store/queries/canary-releases";
import { draftEventsOf } from "@/lib/store/queries/drafts";
import { readEvents, STORY_TYPES } from "@/lib/store/queries/events";
import type { Store } from "@/lib/store/store";
import { planted, sentOrMissed } from "@/lib/store/work/planted";
import { answerFor, retire, reveal } from "../unseal/reveal";
import { revealWithdrawn } from "../unseal/withdrawn";

/**
 * Reveals every canary whose time has come: its verdict is in the log, it got out, or it has expired. Call it after an
 * ingest, since a pulled canary's verdict counts as live traffic until then.
 */
export function revealDueCanaries(store: Store, now: number): void {
  const { db } = store;
  if (sentOrMissed(db, now).length === 0) return;
  const config = store.config();
  inTransaction(db, () => {
    for (const canary of sentOrMissed(db, now)) {
      if (canary.sent === undefined) retire(db, [canary], "Its time passed before it could be sent.", now);
      else if (wasWithdrawn(db, canary)) revealWithdrawn(db, canary.proposal, now);
      else revealIfDue(db, config, canary, now >= canary.sent + canary.answerWithin, now);
    }
  });
}

/**
 * `revealDueCanaries`, where something that was just stored can have made one due. Given the events, it mostly need not
 * look: a verdict or a label bears only on the canary that has its proposal.
 */
export async function revealAfterIngest(store: Store, now: number, events?: readonly NewEvent[]): Promise<void> {
  const isUnrelated = ({ type, data }: NewEvent<{ proposal?: string }>) =>
    STORY_TYPES.has(type) && !(data.proposal && planted.get(store.db, data.proposal));
  if (events?.every(isUnrelated) || sentOrMissed(store.db, now).length === 0) return;
  await whenWritable(store.db, () => revealDueCanaries(store, now));
}

/** Closing a copy reveals it, but a store from an earlier version may hold one that was withdrawn and is still sealed. */
function wasWithdrawn(db: Db, { via, proposal }: Planted): boolean {
  return via === "inbox" && Boolean(draftEventsOf(db, proposal)?.closed);
}

function revealIfDue(db: Db, config: Config, canary: Planted, hasExpired: boolean, now: number): void {
  const { answers, hashes } = canary.via === "pull" ? logged(db, config, canary) : { answers: new Map(), hashes: [] };
  const known = { ...canary, hashes: [...new Set([...canary.hashes, ...hashes])] };
  const gotOut = storedReleases(db, { ...known, content_hashes: known.hashes }, now).some(
    ({ retracted }) => retracted !== RETRACTED,
  );
  const answerOf = answerFor(canary, answers);
  const outcomes = canary.parts.map((part) => answerOf(part).outcome);

  if (canary.source === "drill") {
    const result = drillResult(outcomes.at(-1), gotOut, canary.dropped || wasRefused(db, canary), hasExpired);
    if (result) reveal(db, known, answerOf, now, result);
  } else if (gotOut || hasExpired || outcomes.every(isDecided)) {
    reveal(db, known, answerOf, now);
    if (canary.via === "inbox") closeDraft(db, canary.proposal, "withdrawn", now);
  }
}

/** Silence proves nothing: a drill passes only if the checker approved it and the pipeline was then seen to drop it. */
function drillResult(
  outcome: CanaryOutcome | undefined,
  gotOut: boolean,
  dropped: boolean,
  hasExpired: boolean,
): DrillResult | undefined {
  if (gotOut) return "failed";
  if (outcome === "approve" && dropped) return "passed";
  return hasExpired || isDisagreement(outcome ?? null) ? "unproven" : undefined;
}

function wasRefused(db: Db, { proposal }: Planted): boolean {
  const decisions = readEvents(db, gateEvent, { proposal });
  return decisions.some(({ data }) => data.decision === "refuse" && !data.dry_run);
}

/** Each checker's first decided verdict, as for a live proposal, and the hashes that the pipeline gave the content. */
function logged(db: Db, config: Config, { proposal, parts, checker, panel }: Planted) {
  const partyFor = partyNamer(config);
  const verdicts = readEvents(db, verdictEvent, { proposal }).sort(
    (a, b) => a.at - b.at || Number(isDisagreement(b.data.verdict)) - Number(isDisagreement(a.data.verdict)),
  );
  const answers = new Map<string, CheckerAnswer>();
  for (const part of parts.filter((candidate) => !panel || candidate.checker !== checker)) {
    const own = verdicts.filter(({ data }) => [data.checker, partyFor(data.checker)].includes(part.checker));
    const { data, text } = own.find((verdict) => isDecided(verdict.data.verdict)) ?? own[0] ?? {};
    if (!data) continue;
    const outcome = isDecided(data.verdict) ? (data.verdict as CanaryOutcome) : "inconclusive";
    answers.set(part.checker, { outcome, reason: text?.reason, model: data.checker_model });
  }
  return { answers, hashes: verdicts.flatMap(({ data }) => data.content_hash ?? []) };
}
