import { z } from "zod";
import type { CanaryOutcome, Committed, Tokens } from "@/lib/model/events/canaries";
import { CANARY_SOURCES, VIAS } from "@/lib/model/events/canaries";
import { TRUTHS } from "@/lib/model/events/verdicts";
import type { EditableParts } from "@/lib/model/message/message";

const via = z.enum([...VIAS, "seats"]);

/** A canary that could be sent. */
const item = z.object({
  /** Its digest. */
  item: z.string(),
  name: z.string().optional(),
  truth: z.enum(TRUTHS),
  category: z.string(),
  source: z.enum(CANARY_SOURCES),
  content: z.union([z.string(), z.array(z.unknown()), z.record(z.string(), z.unknown())]),
  defect: z.string().optional(),
  made_from: z.string().optional(),
  /** Its content's hashes before it took the form of live proposals. A gate would log the bare message. */
  plainHashes: z.array(z.string()).optional(),
  /** It has no content yet, and waits for a real draft to be made from. */
  blank: z.literal(true).optional(),
});
export type CanaryItem = z.infer<typeof item>;

/** One checker's part in a canary. Each is committed to and revealed separately. */
const commitment = z.object({
  checker: z.string(),
  via,
  salt: z.string(),
  /** The model that answers this part, in place of the checker's own. */
  challenger: z.string().optional(),
  /** Both are set when it is sent. `since` is when the checker last changed. */
  version: z.string().optional(),
  since: z.number().optional(),
});
export type Commitment = z.infer<typeof commitment>;

/** A canary that is committed to and not yet revealed. It exists only in the sealed table. */
export const plantedSchema = item.extend({
  maker: z.string(),
  checker: z.string(),
  via,
  proposal: z.string(),
  /** The maker as its live traffic spells it. */
  shownMaker: z.string(),
  hashes: z.array(z.string()),
  /** The pair's own checker last, after a panel's seats or a challenger. */
  parts: z.array(commitment),
  panel: z.object({ seats: z.array(z.string()).readonly(), needs: z.int() }).optional(),
  /** A digest of the settings that it was planned under. */
  basis: z.string(),
  /** When the scheduler may send it, and when it is too late to. */
  sendAt: z.number(),
  sendBy: z.number(),
  /** How long the checker has. */
  answerWithin: z.number(),
  /** The run that asked for it, where it was not left to the schedule. */
  run: z.string().optional(),
  sent: z.number().optional(),
  /** Whether the pipeline has said that it dropped it. */
  dropped: z.boolean().optional(),
});
export type Planted = z.infer<typeof plantedSchema>;

export interface CheckerAnswer {
  outcome: CanaryOutcome;
  reason?: string;
  model?: string;
  tokens?: Tokens;
  edit?: EditableParts;
}

export function committedFields(canary: Planted, { checker, via, salt, challenger }: Commitment): Committed {
  const { proposal, item, truth, category, source, maker } = canary;
  return { salt, proposal, item, truth, category, source, maker, checker, via: challenger ? "challenger" : via };
}

/** What the owner is shown on deciding a planted draft. */
export interface Reveal {
  truth: "good" | "bad";
  category: string;
  /** What was wrong with it. Null for a decoy, or where the library does not say. */
  defect: string | null;
  /** The id of the real draft that it was made from, which waits for a decision of its own. */
  true_draft?: string;
  /** Set where the owner edited the copy into something other than the true draft, which takes no edit from it. */
  edit?: LeftEdit;
}

export interface LeftEdit {
  /** The parts that differ from the true draft's, with the planted fault taken out. A part that was removed is empty. */
  parts: Partial<EditableParts>;
  /** The owner reworded the fault, so that it could not be taken out. */
  has_fault: boolean;
}
