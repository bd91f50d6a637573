import { z } from "zod";
import { name, oneOrMany } from "@/lib/config/values";

/** One entry of the config's `gates:` section. */
export const auditedGateSettings = z.strictObject({ token_exempt: oneOrMany(name).default([]) });

/** Fits a mail that has this header, and this text in it where given. Letter case is ignored. */
const headerRule = z.strictObject({ header: name, contains: name.optional() });
export type HeaderRule = z.infer<typeof headerRule>;

/** The config's `reconcile:` section. */
export const reconcileSettings = z.strictObject({
  by_hand: oneOrMany(headerRule).default([]),
  /** For a mailbox that no person writes from. */
  page_one_offs: z.boolean().default(false),
});
