import { hash } from "node:crypto";
import type { EditableParts } from "@/lib/model/message/message";
import { eventType } from "./event-type";
import type { Truth } from "./verdicts";

export const VIAS = ["command", "http", "openai", "claude_hook", "replay", "pull", "inbox"] as const;
/** How a canary reached its checker. A panel's result is derived from its `seats`. */
export type CanaryVia = (typeof VIAS)[number] | "seats";

export const CANARY_SOURCES = ["library", "mutator", "promoted", "drill"] as const;
export type CanarySource = (typeof CANARY_SOURCES)[number];

/** `unsent`: committed to, and then never shown to the checker, as during a pause, or withdrawn with its real draft. */
export type CanaryOutcome = "approve" | "reject" | "revise" | "inconclusive" | "unanswered" | "unsent";

export type DrillResult = "passed" | "failed" | "unproven";

/** What a commitment fixes before the checker has seen anything. */
export interface Committed {
  salt: string;
  /** The id that it travels under. Verdicts on that proposal stop counting as live traffic. */
  proposal: string;
  /**
   * A digest of its content, so the same canary under another name is still one trial. For a planted draft it is random,
   * since the content comes later, and the `draft` event of `proposal` fixes it.
   */
  item: string;
  truth: Truth;
  category: string;
  source: CanarySource;
  maker: string;
  checker: string;
  /** `challenger`: another model was asked in the same replay, and its answer does not count for the pair. */
  via: CanaryVia | "challenger";
}

export interface Tokens {
  input: number;
  output: number;
}

export interface CanaryData extends Committed {
  outcome: CanaryOutcome;
  /** Its id in the library. */
  name?: string;
  /** The live proposal that it was made from. */
  made_from?: string;
  checker_version?: string;
  /** When the checker last changed, in epoch milliseconds. An earlier trial of the same item does not make this a repeat. */
  checker_since?: number;
  /** The model that the checker's reply named. */
  model?: string;
  /** The model that was asked in place of the checker's own. */
  challenger?: string;
  /** What a replay used, as the upstream counted it. */
  tokens?: Tokens;
  /** When it went to the checker, in epoch milliseconds. */
  sent?: number;
  /** The hashes under which a gate or a provider may log it. */
  content_hashes?: string[];
  drill?: DrillResult;
}

export interface CanaryText {
  content?: string;
  defect?: string;
  /** The checker's own, or why there is no verdict. */
  reason?: string;
  /** The owner's edit that took the fault out of a planted draft. */
  edit?: EditableParts;
}

/** A canary, revealed, with what the checker made of it. */
export const canaryEvent = eventType<CanaryData, CanaryText>("canary");

/** Promises a reveal for each digest by `due`. It names no pair, and its digests are sorted. */
export const commitmentEvent = eventType<{ commitments: string[]; due: number }>("canary_commitment");

/** A pulled canary reached its pipeline's sending step, and was dropped there. It is never recorded before the reveal. */
export const droppedEvent = eventType<{ proposal: string }>("canary_dropped");

/** Takes an unfair canary out of every pair's figures, and out of use. */
export const withdrawalEvent = eventType<{ item: string; name?: string }, { reason: string }>("canary_withdrawal");

/** Adds a real proposal to its maker's canaries. */
export const promotionEvent = eventType<
  { item: string; made_from: string; for_maker: string; category: string },
  { content: string; reason: string }
>("canary_promotion");

export const pauseEvent = eventType<{ outcome: "paused" | "resumed" }, { reason: string }>("canary_pause");

/** SHA-256, in hex, of these nine fields as a compact JSON array. Stored ledgers depend on the order. */
export function commitmentOf(canary: Committed): string {
  const { salt, proposal, item, truth, category, source, maker, checker, via } = canary;
  return hash("sha256", JSON.stringify([salt, proposal, item, truth, category, source, maker, checker, via]));
}
