import { type Db, inTransaction, prepared } from "@/db/connection";
import type { PairName } from "@/lib/config/pairs";
import { append } from "@/lib/ledger/append";
import type { Truth } from "@/lib/ledger/events";
import type { Seats } from "@/lib/panels/votes";
import { sealedKind } from "@/lib/store/sealed";
import { type Content, contentText } from "./content";
import {
  type CanaryOutcome,
  type CanarySource,
  type CanaryVia,
  type Committed,
  canaryEvent,
  type DrillResult,
  droppedEvent,
} from "./events";

/** A canary that could be sent. */
export interface CanaryItem {
  /** Its digest. */
  item: string;
  name?: string;
  truth: Truth;
  category: string;
  source: CanarySource;
  content: Content;
  defect?: string;
  made_from?: string;
}

/** One checker's part in a canary. Each has a commitment and a reveal of its own. */
export interface Commitment {
  checker: string;
  via: CanaryVia;
  salt: string;
  /** Set when it is sent. */
  version?: string;
}

/** A canary that is committed to and not yet revealed. It exists only in the sealed table. */
export interface Planted extends CanaryItem, PairName {
  via: CanaryVia;
  proposal: string;
  /** The maker as its live traffic spells it. */
  shownMaker: string;
  hashes: string[];
  /** The pair's own checker last, after a panel's seats. */
  parts: Commitment[];
  panel?: Seats;
  /** A digest of the settings that it was planned under. */
  basis: string;
  /** When the scheduler may send it, and when it is too late to. */
  sendAt: number;
  sendBy: number;
  /** How long the checker has. */
  answerWithin: number;
  /** The run that asked for it, where it was not left to the schedule. */
  run?: string;
  sent?: number;
  /** Whether the pipeline has said that it dropped it. */
  dropped?: boolean;
}

export interface CheckerAnswer {
  outcome: CanaryOutcome;
  reason?: string;
  model?: string;
}

const KIND = "canary";
export const planted = sealedKind<Planted>(KIND);

/** Filters in SQLite, since a large store holds thousands of these and most calls want none. */
export function plantedWhere(db: Db, condition: string, ...values: unknown[]): Planted[] {
  const source = `SELECT value FROM sealed WHERE kind = '${KIND}' AND (${condition}) ORDER BY value ->> 'sendAt'`;
  return prepared<string>(db, source)
    .pluck()
    .all(...values)
    .map((json) => JSON.parse(json));
}

export function plantedFor(db: Db, { maker, checker }: PairName): Planted[] {
  return plantedWhere(db, "value ->> 'maker' = ? AND value ->> 'checker' = ?", maker, checker);
}

export function committedFields(canary: Planted, { checker, via, salt }: Commitment): Committed {
  const { proposal, item, truth, category, source, maker } = canary;
  return { salt, proposal, item, truth, category, source, maker, checker, via };
}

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

export function revealEvents(
  canary: Planted,
  answerOf: (part: Commitment) => CheckerAnswer,
  now: number,
  drill?: DrillResult,
) {
  const { name, made_from, sent, hashes, content, defect } = canary;
  return canary.parts.map((part) => {
    const { outcome, reason, model } = answerOf(part);
    const data = { ...committedFields(canary, part), outcome, checker_version: part.version || undefined };
    // An unsent one may be used later, so it keeps its content to itself.
    if (outcome === "unsent") return canaryEvent.create(now, data, { reason });
    return canaryEvent.create(
      now,
      { ...data, name, made_from, model, sent, content_hashes: hashes, drill },
      { content: contentText(content), defect, reason },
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
