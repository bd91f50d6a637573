import { z } from "zod";
import { FINDING_KINDS } from "./catalogue/findings";
import { SEVERITIES } from "./catalogue/problem";

/** What a story can come to, in the order in which it is told: nothing calm comes before a fault or a doubt. */
export const CONCLUSIONS = [
  "finding",
  "other_recipient",
  "unknown",
  "probable",
  "waiting",
  "sent_after_rejection",
  "sent_as_approved",
  "allowed_as_approved",
  "needed_no_approval",
  "by_hand",
  "canary",
  "not_sent",
  "rejected",
  "approved",
  "undecided",
] as const;
export type ConclusionKind = (typeof CONCLUSIONS)[number];

export const conclusionSchema = z.object({
  kind: z.enum(CONCLUSIONS),
  sentence: z.string(),
  events: z.array(z.int()).describe("The events that it rests on"),
  finding: z.enum(FINDING_KINDS).optional().describe("The kind of the finding, as in the report"),
  severity: z.enum(SEVERITIES).optional(),
  next: z.string().optional().describe("What to do about the finding"),
  href: z.string().optional().describe("The page that shows more"),
});
export type Conclusion = z.infer<typeof conclusionSchema>;
