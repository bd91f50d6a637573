import { z } from "zod";
import { type Db, inTransaction } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import type { Caller } from "@/lib/model/access";
import { TRUTHS } from "@/lib/model/events/verdicts";
import { standingLabel } from "@/lib/store/queries/judged-work";
import { isOpenTo, labelProposal } from "./item";
import { inclusionChance, isDrawn } from "./sample";

export const newLabel = z.strictObject({
  proposal: z.string().min(1),
  truth: z.enum(TRUTHS),
  note: z.string().trim().max(2000).optional().describe("What is wrong with it, or why it is fine. It can be erased."),
  was: z
    .enum(TRUTHS)
    .nullish()
    .describe("The label that you last saw, or null for none. If another has been given since, this is a 409."),
});

/** The owner may label any proposal. A labeller may label those that were drawn, and change only their own labels. */
export function giveLabel(db: Db, { was, ...label }: z.infer<typeof newLabel>, caller: Caller, now: number): number {
  const { proposal } = label;
  return inTransaction(db, () => {
    if (caller.role === "labeller" && !isDrawn(db, proposal)) {
      throw new UserError(
        "A labeller can label only what a sample has drawn. No sample is kept during an import, so fetch it again.",
        404,
      );
    }
    const standing = standingLabel(db, proposal);
    if (!isOpenTo(caller, standing))
      throw new UserError(`Someone else has labelled "${proposal}". Only the owner can change their label.`, 409);
    if (was !== undefined && was !== (standing?.truth ?? null))
      throw new UserError(`Nothing was saved: the label of "${proposal}" has changed since this page was opened.`, 409);
    return labelProposal(db, { ...label, by: caller.name, inclusion: inclusionChance(db, proposal) }, now);
  });
}
