import { eventType } from "@/lib/ledger/event-type";
import type { Truth, Verdict } from "@/lib/ledger/events";

export interface CanaryData {
  /** The id that it travelled under. Verdicts on that proposal stop counting as live traffic. */
  proposal: string;
  /** What makes it distinct: the same item sent twice is one trial. */
  item: string;
  truth: Truth;
  category: string;
  maker: string;
  checker: string;
  outcome: Extract<Verdict, "approve" | "reject" | "revise"> | "inconclusive" | "unanswered";
}

/** A canary, revealed, with what the checker made of it. */
export const canaryEvent = eventType<CanaryData, { content?: string; reason?: string }>("canary");
