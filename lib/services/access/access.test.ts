import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { keyEvent, loginEvent } from "@/lib/model/access";
import { readEvents } from "@/lib/store/queries/events";
import { tempStore } from "@/test/support/store";
import { FailureLimit } from "./failure-limit";
import { callerWithKey, createKey, revokeKey } from "./keys";
import { invite, ownerLink, revokeInvitation, signIn, whyRefused } from "./logins";
import { callerWithCookie, callerWithSession, cookieFor, signOut } from "./sessions";

const NOW = Date.now();
const tokenOf = (link) => new URL(link).searchParams.get("token");

test("a key works until it is revoked, and both changes are events", () => {
  const { db } = tempStore();
  const { key } = createKey(db, { role: "writer", name: "ci" }, NOW);
  expect(callerWithKey(db, key)).toMatchObject({ name: "ci", role: "writer" });
  expect(() => createKey(db, { role: "agent", name: "ci" }, NOW)).toThrow(/exists/);
  expect(() => createKey(db, { role: "agent", name: "Owner" }, NOW)).toThrow(/owner's key/);
  revokeKey(db, "ci", NOW);
  expect(callerWithKey(db, key)).toBeUndefined();
  expect(readEvents(db, keyEvent).map(({ data }) => data.outcome)).toEqual(["created", "revoked"]);
});

test("the owner's link works once, and within the hour", () => {
  const { db } = tempStore();
  const token = tokenOf(ownerLink(db, "http://127.0.0.1", NOW));
  expect(signIn(db, token, NOW + 3_600_000)).toBeUndefined();
  const { session } = signIn(db, token, NOW);
  expect(signIn(db, token, NOW)).toBeUndefined();
  expect(whyRefused(token)).toContain("dissent login");
  expect(callerWithSession(db, session, NOW).role).toBe("owner");
  signOut(db, session, NOW);
  expect(callerWithSession(db, session, NOW)).toBeUndefined();
  expect(readEvents(db, loginEvent).map(({ data }) => data.outcome)).toEqual(["signed_in", "signed_out"]);
});

test("a cookie lasts five minutes, cannot be lengthened, is no session, and ends with its session", () => {
  const { db } = tempStore();
  const { session } = signIn(db, tokenOf(ownerLink(db, "http://127.0.0.1", NOW)), NOW);
  const cookie = cookieFor(db, session, NOW);
  const roleAfter = (ms, given = cookie) => callerWithCookie(db, given, NOW + ms)?.role;
  expect([299_999, 300_000, -300_000].map((ms) => roleAfter(ms))).toEqual(["owner", undefined, undefined]);
  for (const issued of [NOW + 300_000, "NaN", ""])
    expect(roleAfter(300_000, cookie.replace(NOW, issued))).toBeUndefined();
  for (const part of [cookie, ...cookie.split(".")]) expect(callerWithSession(db, part, NOW)).toBeUndefined();
  signOut(db, session, NOW);
  expect(roleAfter(0)).toBeUndefined();
});

test("an auditor's sessions end with their invitation", () => {
  const { db } = tempStore();
  const invitation = invite(db, { name: "audit firm", role: "auditor", days: 2, baseUrl: "http://127.0.0.1" }, NOW);
  const { session } = signIn(db, tokenOf(invitation.login), NOW);
  expect(callerWithSession(db, session, NOW + DAY_MS).role).toBe("auditor");
  expect(callerWithSession(db, session, NOW + 2 * DAY_MS)).toBeUndefined();
  expect(signIn(db, tokenOf(invitation.login), NOW + 2 * DAY_MS)).toBeUndefined();
  revokeInvitation(db, invitation.id, NOW);
  expect(callerWithSession(db, session, NOW)).toBeUndefined();
  expect(signIn(db, tokenOf(invitation.login), NOW)).toBeUndefined();
  expect(whyRefused(tokenOf(invitation.login))).toMatch(/^This invitation .* Ask the owner for a new one.$/);
});

test("the store is private to its user, and holds no key, link or session as given", () => {
  const { db, dir } = tempStore();
  const token = tokenOf(ownerLink(db, "http://127.0.0.1", NOW));
  const secrets = [token, signIn(db, token, NOW).session, createKey(db, { role: "owner", name: "me" }, NOW).key];
  for (const file of ["dissent.db", "dissent.db-wal"].map((name) => path.join(dir, name))) {
    expect(statSync(file).mode & 0o077).toBe(0);
    for (const secret of secrets) expect(readFileSync(file).includes(secret)).toBe(false);
  }
});

test("the eleventh failure in a minute must wait, and other addresses need not", () => {
  const limit = new FailureLimit();
  const waits = Array.from({ length: 11 }, () => limit.fail("a", NOW));
  expect(waits).toEqual([...Array(10).fill(0), 60]);
  expect([limit.fail("b", NOW), limit.fail("a", NOW + 60_000)]).toEqual([0, 0]);
});
