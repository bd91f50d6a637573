import { type Db, inTransaction } from "@/db/connection";
import { gateEvent } from "@/lib/audit/events";
import { partyNamer } from "@/lib/config/pairs";
import type { Config } from "@/lib/config/schema";
import { closeDraft } from "@/lib/gate/drafts";
import { isDecided, isDisagreement, verdictEvent } from "@/lib/ledger/events";
import { readEvents } from "@/lib/ledger/read";
import type { Store } from "@/lib/store/store";
import { answerFor } from "./answers";
import type { CanaryOutcome, DrillResult } from "./events";
import { type CheckerAnswer, type Planted, plantedWhere, retire, reveal } from "./planted";
import { storedReleases } from "./releases";

/**
 * Reveals every canary whose time has come: its verdict is in the log, it got out, or it has expired. Call it after an
 * ingest, since a pulled canary's verdict counts as live traffic until then.
 */
export function revealDueCanaries(store: Store, now: number): void {
  const { db } = store;
  const unsettled = () => plantedWhere(db, "value ->> 'sent' IS NOT NULL OR value ->> 'sendBy' < ?", now);
  if (unsettled().length === 0) return;
  const config = store.config();
  inTransaction(db, () => {
    for (const canary of unsettled()) {
      if (canary.sent === undefined) retire(db, [canary], "Its time passed before it could be sent.", now);
      else revealIfDue(db, config, canary, now >= canary.sent + canary.answerWithin, now);
    }
  });
}

function revealIfDue(db: Db, config: Config, canary: Planted, hasExpired: boolean, now: number): void {
  const { answers, hashes } = canary.via === "pull" ? logged(db, config, canary) : { answers: new Map(), hashes: [] };
  const known = { ...canary, hashes: [...new Set([...canary.hashes, ...hashes])] };
  const gotOut = storedReleases(db, { ...known, content_hashes: known.hashes }, now).some(
    ({ retracted }) => !retracted,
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
