import { z } from "zod";

export const MOST_OF_EACH = 200;

/** The top-level `spot_checks` section. */
export const spotCheckSettings = z.strictObject({
  /** How many approvals, and how many disagreements, each week's sample holds. */
  size: z.int().min(1).max(MOST_OF_EACH).default(5),
});
