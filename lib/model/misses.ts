import { z } from "zod";
import { evidenceFilter } from "./evidence-filter";

const erased = z.boolean().describe("Whether its text was erased. Its texts are then null.");

const miss = z.object({
  event: z.int().describe("The verdict's number"),
  at: z.iso.datetime(),
  proposal: z.string(),
  maker: z.string(),
  checker: z.string().describe("As the log names it. For a panel, the member whose vote decided."),
  input: z.string().nullable(),
  content: z.string().nullable(),
  reason: z.string().nullable(),
  erased,
  label: z.object({
    event: z.int(),
    by: z.string().nullable(),
    category: z.string().nullable(),
    note: z.string().nullable(),
    erased,
  }),
});
export type Miss = z.infer<typeof miss>;

/** Verdicts that a label contradicts, with all that is on record of why. */
export const missesSchema = z.object({
  count: z.int(),
  evidence: evidenceFilter.describe("Opens the events that `count` counts"),
  items: z.array(miss).describe("Newest first"),
  next_cursor: z.string().nullable().describe("For the next page of `GET /api/v1/misses`. Null on the last."),
});
export type Misses = z.infer<typeof missesSchema>;
