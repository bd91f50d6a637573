import { z } from "zod";
import type { Db } from "@/db/connection";
import { newId, newSecret, secretDigest } from "@/lib/base/ids";
import { type DraftData, revocationEvent } from "@/lib/model/events/drafts";
import { approvalEvent, BUILT_IN_GATE } from "@/lib/model/events/gate";
import { record } from "@/lib/store/ledger/append";
import { sealedKind } from "@/lib/store/work/sealed";

/** What an approval allows. It is sealed, not projected, so no event, ingested or replayed, can make or revive one. */
const grantSchema = z.object({
  token: z.string(),
  tokenId: z.string(),
  draft: z.string(),
  actionClass: z.string(),
  contentHash: z.string(),
  minted: z.number(),
  expires: z.number(),
  used: z.enum(["send", "redeem"]).optional(),
  revoked: z.boolean().optional(),
});
export type Grant = z.infer<typeof grantSchema>;

const grantsByDraft = sealedKind("grant", grantSchema);
const draftsByTokenDigest = sealedKind("token", z.string());

export function mintGrant(db: Db, draft: DraftData, approver: string, now: number, ttlMs: number): Grant {
  const { proposal, action_class, content_hash } = draft;
  const grant = {
    token: newSecret("dst_"),
    tokenId: newId("tok"),
    draft: proposal,
    actionClass: action_class,
    contentHash: content_hash,
    minted: now,
    expires: now + ttlMs,
  };
  grantsByDraft.put(db, proposal, grant);
  draftsByTokenDigest.put(db, secretDigest(grant.token), proposal);
  const approval = { token_id: grant.tokenId, proposal, action_class, content_hash, approver, expires: grant.expires };
  record(db, approvalEvent.create(now, { gate: BUILT_IN_GATE, ...approval }), approver);
  return grant;
}

export function grantOfToken(db: Db, token: string): Grant | undefined {
  const draft = draftsByTokenDigest.get(db, secretDigest(token));
  return draft === undefined ? undefined : grantOfDraft(db, draft);
}

export function grantOfDraft(db: Db, draft: string): Grant | undefined {
  return grantsByDraft.get(db, draft);
}

export function useGrant(db: Db, grant: Grant, door: NonNullable<Grant["used"]>): void {
  grantsByDraft.put(db, grant.draft, { ...grant, used: door });
}

export function revokeGrant(db: Db, grant: Grant, { by, reason }: { by: string; reason?: string }, now: number): void {
  grantsByDraft.put(db, grant.draft, { ...grant, revoked: true });
  const data = { gate: BUILT_IN_GATE, proposal: grant.draft, token_id: grant.tokenId, by };
  record(db, revocationEvent.create(now, data, reason ? { reason } : undefined), by);
}
