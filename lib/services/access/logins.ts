import { z } from "zod";
import { type Db, inTransaction } from "@/db/connection";
import { DAY_MS } from "@/lib/base/days";
import { UserError } from "@/lib/base/errors";
import { newId, newSecret, secretDigest } from "@/lib/base/ids";
import { href } from "@/lib/base/links";
import { callerSchema, invitationEvent, type Role } from "@/lib/model/access";
import { record } from "@/lib/store/ledger/append";
import { sealedKind } from "@/lib/store/work/sealed";
import { holderName } from "./keys";
import { endSessions, forgetSessions, openSession } from "./sessions";

const OWNER_LINK_MS = DAY_MS / 24;
/** A spent link is in no table, so only its token can tell whose it was. */
const OWNER_PREFIX = "own_";
const SESSION_MS = 30 * DAY_MS;

const invitationSchema = callerSchema.extend({
  created: z.number(),
  expires: z.number(),
  unconfirmed: z.literal(true).optional(),
});
export type Invitation = z.infer<typeof invitationSchema>;

/** Each by the digest of its secret. */
const ownerLinks = sealedKind("owner-link", callerSchema);
const invitations = sealedKind("invitation", invitationSchema);

/** A link that signs the owner in once, within the hour. */
export function ownerLink(db: Db, baseUrl: string, now: number): string {
  const token = newSecret(OWNER_PREFIX);
  ownerLinks.put(db, secretDigest(token), { id: newId("login"), name: "owner", role: "owner" }, now + OWNER_LINK_MS);
  return baseUrl + href("/login", { token });
}

export const newInvitation = z.strictObject({
  name: holderName.refine((name) => name.toLowerCase() !== "owner", 'A guest cannot be named "owner"'),
  role: z.enum(["auditor", "labeller"]).default("auditor"),
  days: z.int().min(1).max(365).default(14),
});

/** A link for an auditor or a labeller that works until it expires or is revoked. So do the sessions opened with it. */
export function invite(
  db: Db,
  { name, role, days, baseUrl }: z.infer<typeof newInvitation> & { baseUrl: string },
  now: number,
  by?: string,
): Invitation & { login: string } {
  const token = newSecret();
  const holder = { id: newId("inv"), name, role, expires: now + days * DAY_MS };
  inTransaction(db, () => {
    invitations.put(db, secretDigest(token), { ...holder, created: now }, holder.expires);
    record(db, invitationEvent.create(now, { ...holder, outcome: "created" }), by);
  });
  return { ...holder, created: now, login: baseUrl + href("/login", { token }) };
}

export function listInvitations(db: Db, now: number): Invitation[] {
  return invitations
    .all(db, now)
    .map(({ value }) => value)
    .sort((a, b) => a.created - b.created);
}

export function revokeInvitation(db: Db, id: string, now: number, by?: string): void {
  inTransaction(db, () => {
    const found = openInvitation(db, id, now);
    invitations.remove(db, found.id);
    endSessions(db, (caller) => caller.id === id, now, by);
    record(
      db,
      invitationEvent.create(now, { id, name: found.value.name, role: found.value.role, outcome: "revoked" }),
      by,
    );
  });
}

/** Trades a link's token for a session. Gives nothing for a token that is unknown, spent or expired. */
export function signIn(db: Db, token: string, now: number): { session: string; role: Role } | undefined {
  const digest = secretDigest(token);
  return inTransaction(db, () => {
    const invitation = invitations.get(db, digest, now);
    if (invitation?.unconfirmed) {
      throw new UserError(
        "The store was restored from a backup. This link works again once the owner confirms it on the Access page.",
        401,
      );
    }
    const holder = invitation ?? ownerLinks.get(db, digest, now);
    if (!holder) return undefined;
    ownerLinks.remove(db, digest);
    const caller = { id: holder.id, name: holder.name, role: holder.role };
    const expires = Math.min(now + SESSION_MS, invitation?.expires ?? Number.POSITIVE_INFINITY);
    return { session: openSession(db, caller, now, expires), role: caller.role };
  });
}

/** What to tell someone whose link did not sign them in. */
export function whyRefused(token: string): string {
  return token.startsWith(OWNER_PREFIX)
    ? "This link has been used or has expired. `dissent login` prints a new one."
    : "This invitation has expired or been revoked. Ask the owner for a new one.";
}

/** For a backup, which cannot know which logins end after it is taken. */
export function suspendLogins(db: Db, now: number): void {
  ownerLinks.clear(db);
  forgetSessions(db);
  for (const { id, value, expires } of invitations.all(db, now))
    invitations.put(db, id, { ...value, unconfirmed: true }, expires);
}

export function confirmInvitation(db: Db, id: string, now: number, by?: string): void {
  inTransaction(db, () => {
    const found = openInvitation(db, id, now);
    const { unconfirmed, created, ...holder } = found.value;
    if (!unconfirmed) return;
    invitations.put(db, found.id, { ...holder, created }, holder.expires);
    record(db, invitationEvent.create(now, { ...holder, outcome: "confirmed" }), by);
  });
}

function openInvitation(db: Db, id: string, now: number) {
  const found = invitations.all(db, now).find(({ value }) => value.id === id);
  if (!found) throw new UserError(`There is no open invitation "${id}".`, 404);
  return found;
}
