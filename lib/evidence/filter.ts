import { z } from "zod";
import { MARKS, type Mark } from "@/lib/ledger/marks";
import { href } from "@/lib/links";
import { windowQuery } from "@/lib/time/window";

const text = (meaning: string) => z.string().min(1).optional().describe(meaning);

/** Which events to list. Every count in the product has a filter that gives exactly the events it counts. */
export const evidenceFilter = windowQuery.extend({
  type: text("The type of event"),
  maker: text("A party, or a raw name"),
  checker: text("A party, or a raw name"),
  counted: z
    .enum(["decided", "live", ...(Object.keys(MARKS) as Mark[])])
    .optional()
    .describe("What a verdict counts as in the report"),
  canary: z
    .enum(["bad", "caught", "missed", "good", "false_rejection", "inconclusive", "unanswered"])
    .optional()
    .describe("What a canary counts as in the report"),
  category: text("A canary's category of defect"),
  finding: text("The kind of a finding, to list its events"),
  subject: text("That finding's subject"),
  verdict: text("approve, reject, revise, abstain or error"),
  gate: text("A gate's name"),
  decision: text("allow or refuse"),
  reason: text("A gate's reason code"),
  action_class: text("A gate's action class"),
  source: text("The file or configured source that the event came from"),
  import: text("The import that loaded it"),
  key: text("The key or login that wrote it"),
  proposal: text("A proposal's id"),
  token_id: text("A token's id"),
  content_hash: text("A content hash"),
  message_id: text("A message's id"),
  q: text("Words to find in reasons"),
});
export type EvidenceFilter = z.infer<typeof evidenceFilter>;

export function evidenceHref(filter: EvidenceFilter): string {
  return href("/evidence", filter);
}
