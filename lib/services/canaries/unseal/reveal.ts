import { type Db, inTransaction } from "@/db/connection";
import { contentText } from "@/lib/model/canary/content";
import type { CheckerAnswer, Commitment, Planted } from "@/lib/model/canary/planted";
import { committedFields } from "@/lib/model/canary/planted";
import { canaryEvent, type DrillResult, droppedEvent } from "@/lib/model/events/canaries";
import { firstRuling } from "@/lib/model/panel-votes";
import { append } from "@/lib/store/ledger/append";
import { planted } from "@/lib/store/work/planted";

/** Unseals a canary and records each checker's answer. Gives false where someone else has revealed it already. */
export function reveal(
  db: Db,
  canary: Planted,
  answerOf: (part: Commitment) => CheckerAnswer,
  now: number,
  drill?: DrillResult,
): boolean {
  return inTransaction(db, () => {
    if (!planted.remove(db, canary.proposal)) return false;
    const dropped = canary.dropped ? [droppedEvent.create(now, { proposal: canary.proposal })] : [];
    append(db, [...revealEvents(canary, answerOf, now, drill), ...dropped], {}, now);
    return true;
  });
}

function revealEvents(
  canary: Planted,
  answerOf: (part: Commitment) => CheckerAnswer,
  now: number,
  drill?: DrillResult,
) {
  const { name, made_from, sent, hashes, content, defect } = canary;
  return canary.parts.map((part) => {
    const { outcome, reason, model, tokens, edit } = answerOf(part);
    const { challenger } = part;
    const data = {
      ...committedFields(canary, part),
      outcome,
      checker_version: part.version || undefined,
      checker_since: part.since,
    };
    // An unsent canary may be used later, so its content is not revealed. A withdrawn copy has been in the Inbox.
    if (outcome === "unsent" && (canary.via !== "inbox" || sent === undefined))
      return canaryEvent.create(now, data, { reason });
    return canaryEvent.create(
      now,
      {
        ...data,
        name,
        made_from,
        model,
        challenger,
        tokens,
        sent,
        content_hashes: challenger ? undefined : hashes,
        drill,
      },
      { content: contentText(content), defect, reason, edit },
    );
  });
}

/** Opens the commitments of canaries that will not be sent after all. */
export function retire(db: Db, canaries: readonly Planted[], reason: string, now: number): void {
  inTransaction(db, () => {
    for (const { proposal } of canaries) {
      const current = planted.get(db, proposal);
      if (current && current.sent === undefined) reveal(db, current, () => ({ outcome: "unsent", reason }), now);
    }
  });
}

/** Gives each part its checker's answer. A panel's own is derived from its seats'. */
export function answerFor(
  canary: Pick<Planted, "checker" | "panel">,
  answers: ReadonlyMap<string, CheckerAnswer>,
): (part: Pick<Commitment, "checker">) => CheckerAnswer {
  return ({ checker }) => {
    if (!canary.panel || checker !== canary.checker) return answers.get(checker) ?? { outcome: "unanswered" };
    const votes = [...answers].map(([seat, { outcome }]) => ({ seat, at: 0, outcome }));
    const ruling = firstRuling(canary.panel, votes)?.ruling;
    if (!ruling) return { outcome: "unanswered" };
    const reason = votes.map(({ seat, outcome }) => `${seat}: ${outcome}`).join(", ");
    return { outcome: OUTCOMES[ruling], reason };
  };
}

const OUTCOMES = { approved: "approve", disagreed: "reject", undecided: "inconclusive" } as const;
