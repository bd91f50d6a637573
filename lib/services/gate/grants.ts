import { uptime } from "node:os";
import { z } from "zod";
import { type Db, inTransaction } from "@/db/connection";
import { newId, newSecret, secretDigest } from "@/lib/base/ids";
import { type DraftData, revocationEvent } from "@/lib/model/events/drafts";
import { approvalEvent, BUILT_IN_GATE } from "@/lib/model/events/gate";
import { record } from "@/lib/store/ledger/append";
import { type Grant, grantsByDraft, openGrants, replacedGrants } from "@/lib/store/work/grants";
import { sealedKind } from "@/lib/store/work/sealed";
import { LONGEST_WAIT_MS } from "./later-than";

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
    uptime: uptime() * 1000,
  };
  const earlier = grantOfDraft(db, proposal);
  if (earlier) replacedGrants.put(db, secretDigest(earlier.token), { ...earlier, token: "", expired: true });
  grantsByDraft.put(db, proposal, grant);
  draftsByTokenDigest.put(db, secretDigest(grant.token), proposal);
  const approval = { token_id: grant.tokenId, proposal, action_class, content_hash, approver, expires: grant.expires };
  record(db, approvalEvent.create(now, { gate: BUILT_IN_GATE, ...approval }), approver);
  return grant;
}

export function grantOfToken(db: Db, token: string): Grant | undefined {
  const digest = secretDigest(token);
  const draft = draftsByTokenDigest.get(db, digest);
  return draft === undefined ? undefined : (replacedGrants.get(db, digest) ?? grantOfDraft(db, draft));
}

export function grantOfDraft(db: Db, draft: string): Grant | undefined {
  return grantsByDraft.get(db, draft);
}

export function useGrant(db: Db, grant: Grant, door: NonNullable<Grant["used"]>): void {
  grantsByDraft.put(db, grant.draft, { ...grant, used: door });
}

export function revokeGrant(
  db: Db,
  grant: Grant,
  { by, reason, withdrawn }: { by: string; reason?: string; withdrawn?: true },
  now: number,
): void {
  grantsByDraft.put(db, grant.draft, { ...grant, revoked: true });
  const data = { gate: BUILT_IN_GATE, proposal: grant.draft, token_id: grant.tokenId, by, withdrawn };
  record(db, revocationEvent.create(now, data, reason ? { reason } : undefined), by);
}

/** Whether a token's time is over by any reckoning, so that setting the clock back cannot lengthen it. */
export function hasExpired({ expired, minted, expires, uptime: then }: Grant, now: number): boolean {
  // After a restart of the machine this is less than the true age, never more.
  const leastAge = then === undefined ? 0 : uptime() * 1000 - then;
  const isBeforeApproval = now < minted - LONGEST_WAIT_MS;
  return Boolean(expired) || now >= expires || leastAge >= expires - minted || isBeforeApproval;
}

/** Marks the tokens whose time is over, for good. It takes the write lock only if there is one. */
export function expireGrants(db: Db, now: number, grants = openGrants(db)): void {
  for (const { draft } of grants.filter((grant) => !grant.expired && hasExpired(grant, now))) {
    inTransaction(db, () => {
      const grant = grantOfDraft(db, draft);
      if (grant) grantsByDraft.put(db, draft, { ...grant, expired: true });
    });
  }
}

/** For a backup, which cannot know what becomes of a token after it is taken. */
export function voidGrants(db: Db, now: number): void {
  expireGrants(db, now);
  for (const grant of openGrants(db)) grantsByDraft.put(db, grant.draft, { ...grant, token: "", voided: true });
}
