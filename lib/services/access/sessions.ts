import { createHmac, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { type Db, inTransaction } from "@/db/connection";
import { newSecret, secretDigest } from "@/lib/base/ids";
import { type Caller, callerSchema, loginEvent } from "@/lib/model/access";
import { record } from "@/lib/store/ledger/append";
import { sealedKind } from "@/lib/store/work/sealed";

const COOKIE_MS = 5 * 60_000;

/**
 * Signed-in browsers, by the digest of the session's secret. A browser sends its cookies to every port of a host, so the
 * secret is never in one: the page keeps it, and trades it for cookies that only read and soon run out.
 */
const sessions = sealedKind("browser", z.object({ caller: callerSchema, cookieKey: z.string() }));

export function openSession(db: Db, caller: Caller, now: number, expires: number): string {
  const session = newSecret();
  sessions.put(db, secretDigest(session), { caller, cookieKey: newSecret() }, expires);
  record(db, loginEvent.create(now, { ...caller, outcome: "signed_in" }), caller.name);
  return session;
}

export function callerWithSession(db: Db, session: string, now: number): Caller | undefined {
  return sessions.get(db, secretDigest(session), now)?.caller;
}

/** A cookie's value for this session. It is signed, not stored, so that pages stay readable while the store is locked or full. */
export function cookieFor(db: Db, session: string, now: number): string | undefined {
  const id = secretDigest(session);
  const found = sessions.get(db, id, now);
  return found && signed(id, now, found.cookieKey);
}

export function callerWithCookie(db: Db, cookie: string, now: number): Caller | undefined {
  const [id = "", issued] = cookie.split(".");
  const found = sessions.get(db, id, now);
  if (!found || Math.abs(now - Number(issued)) >= COOKIE_MS) return undefined;
  const digestOf = (text: string) => Buffer.from(secretDigest(text));
  const isOurs = timingSafeEqual(digestOf(cookie), digestOf(signed(id, Number(issued), found.cookieKey)));
  return isOurs ? found.caller : undefined;
}

function signed(id: string, issued: number, key: string): string {
  return `${id}.${issued}.${createHmac("sha256", key).update(String(issued)).digest("base64url")}`;
}

export function signOut(db: Db, session: string, now: number): void {
  inTransaction(db, () => {
    const caller = callerWithSession(db, session, now);
    if (!caller) return;
    sessions.remove(db, secretDigest(session));
    record(db, loginEvent.create(now, { ...caller, outcome: "signed_out" }), caller.name);
  });
}

/** Signs browsers out, as after a lost phone. Gives how many. */
export function endSessions(db: Db, which: (caller: Caller) => boolean, now: number, by?: string): number {
  return inTransaction(db, () => {
    const ending = sessions.all(db, now).filter(({ value }) => which(value.caller));
    for (const { id, value } of ending) {
      sessions.remove(db, id);
      record(db, loginEvent.create(now, { ...value.caller, outcome: "signed_out" }), by);
    }
    return ending.length;
  });
}

/** For a backup, which must sign nobody in. */
export function forgetSessions(db: Db): void {
  sessions.clear(db);
}
