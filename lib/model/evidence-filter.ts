import { z } from "zod";
import { href } from "@/lib/base/links";
import { windowQuery } from "@/lib/base/window";
import { BUILT_IN_GATE, STANDING_APPROVAL } from "./events/gate";
import { MARKS, type Mark } from "./events/marks";
import { VERDICTS } from "./events/verdicts";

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
    .enum([
      "bad",
      "caught",
      "missed",
      "good",
      "false_rejection",
      "inconclusive",
      "unanswered",
      "undecided_bad",
      "withdrawn",
    ])
    .optional()
    .describe("What a canary counts as in the report"),
  category: text("A canary's category of defect"),
  panel: text("A panel's id in the report"),
  joint: z
    .enum(["bad", "missed_by_all", "good", "rejected_by_any", "missed", "caught_alone"])
    .optional()
    .describe("Which of that panel's counts. The last two are those of `checker`."),
  compared: z
    .enum(["bad", "caught", "good", "false_rejections", "undecided_bad", "undecided_good"])
    .optional()
    .describe("Which of `checker`'s counts in the comparison"),
  scored_on: z.enum(["labels", "canaries"]).optional().describe("That comparison's source"),
  versus: text("Narrows that count to the items that this checker decided too"),
  flipped: z.literal("true").optional().describe("Narrows it further, to those on which the two differ"),
  best_panel: text("Such as 2-of-3: that count for one of the best panels, or with `checker` for its best member"),
  finding: text("The kind of a finding, to list its events"),
  subject: text("That finding's subject"),
  group: text("That finding's group, where it has one"),
  verdict: z.enum(VERDICTS).optional(),
  gate: text("A gate's name"),
  decision: z.enum(["allow", "refuse"]).optional(),
  reason: text("A gate's reason code"),
  action_class: text("A gate's action class"),
  standing: text("The name of a standing approval, to list what it allowed"),
  scope: z.enum(["external", "owner", "dry_run"]).optional().describe("Whom a gate's decision was about"),
  after: z.iso.datetime({ offset: true }).optional().describe("Only events later than this instant"),
  before: z.iso.datetime({ offset: true }).optional().describe("Only events up to this instant"),
  checker_model: text("The model that gave a verdict"),
  checker_version: text("The version of the checker that gave a verdict or answered a canary"),
  tag: text("A tag's name, or category, maker, maker_model, checker_model or checker_version"),
  tag_value: text("That tag's value, or (none). Without it, any value."),
  source: text("The file or configured source that the event came from"),
  import: text("The import that loaded it"),
  key: text("The key or login that wrote it"),
  proposal: text("A proposal's id"),
  token_id: text("A token's id"),
  content_hash: text("A content hash"),
  message_id: text("A message's id"),
  q: text("Text to find in reasons and subjects"),
  retracted: z
    .enum(["hide", "include", "only", "held"])
    .optional()
    .describe("Retracted and held events are hidden, unless the filter names their import"),
});
export type EvidenceFilter = z.infer<typeof evidenceFilter>;

export function evidenceHref(filter: EvidenceFilter): string {
  return href("/evidence", filter);
}

export function standingHref(rule: string, window?: { from: string; to: string }): string {
  return evidenceHref({ gate: BUILT_IN_GATE, reason: STANDING_APPROVAL, standing: rule, ...window });
}

export function eventHref(seq: number): string {
  return href("/evidence/event", { seq });
}

/** By a proposal, a token id, a content hash or a message id. */
export function storyHref(id: string): string {
  return href("/evidence/story", { id });
}
