import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { sealedKind } from "./sealed";

/** What an approval allows. It is sealed, not projected, so no event, ingested or replayed, can make or revive one. */
const grantSchema = z.object({
  token: z.string(),
  tokenId: z.string(),
  draft: z.string(),
  actionClass: z.string(),
  contentHash: z.string(),
  minted: z.number(),
  expires: z.number(),
  /** How long the machine had been up when it was minted, in milliseconds. Setting the clock does not change that. */
  uptime: z.number().optional(),
  used: z.enum(["send", "redeem"]).optional(),
  revoked: z.boolean().optional(),
  /** It has been seen past its time, and stays so whatever the clock says later. */
  expired: z.boolean().optional(),
  /** It came from a backup, and may have been spent or revoked since. */
  voided: z.boolean().optional(),
});
export type Grant = z.infer<typeof grantSchema>;

export const grantsByDraft = sealedKind("grant", grantSchema);

/** By the digest of its token: a grant that ended because its draft was approved again. */
export const replacedGrants = sealedKind("replaced-grant", grantSchema);

/** The grants that are open, or that only time has ended. */
export function unspentGrants(db: Db): Grant[] {
  return grantsByDraft.where(db, sql`coalesce(value ->> 'used', value ->> 'revoked', value ->> 'voided') IS NULL`);
}

/** The grants that nothing has ended yet. */
export function openGrants(db: Db): Grant[] {
  return grantsByDraft.where(
    db,
    sql`coalesce(value ->> 'used', value ->> 'expired', value ->> 'revoked', value ->> 'voided') IS NULL`,
  );
}
