import { z } from "zod";

/** The evidence filter's fields for a panel's joint counts. */
export const panelFilter = z.object({
  panel: z.string().min(1).optional().describe("A panel's id in the report"),
  joint: z
    .enum(["bad", "missed_by_all", "missed", "caught_alone"])
    .optional()
    .describe("Which of that panel's counts. The last two are those of `checker`."),
});
export type PanelFilter = z.infer<typeof panelFilter>;
