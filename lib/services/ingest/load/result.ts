import { z } from "zod";

export const LISTED_PROBLEMS = 100;

export const ingestResult = z.object({
  import: z.string(),
  accepted: z.int(),
  duplicate: z.int(),
  skipped: z.int(),
  refused: z.int(),
  held: z.int().optional().describe("Accepted rows that no figure counts until the owner accepts their key"),
  /** The first hundred refused rows. */
  problems: z.array(z.object({ file: z.string(), line: z.int(), message: z.string() })),
  /** Why records were skipped, with how many. */
  skipped_reasons: z.record(z.string(), z.int()),
  /** What may be wrong with the rows that loaded. */
  warnings: z.array(z.string()),
});
export type IngestResult = z.infer<typeof ingestResult>;
