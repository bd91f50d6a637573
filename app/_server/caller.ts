import { NextRequest } from "next/server";
import { secretDigest } from "@/lib/base/ids";
import { running } from "@/lib/entry/server/running";
import type { Caller } from "@/lib/model/access";
import { callerWithKey } from "@/lib/services/access/keys";
import { callerWithSession } from "@/lib/services/access/logins";

/** Who sent these headers, by key or by browser login. The address they came from earns no trust. */
export function callerOf(headers: Headers): { caller: Caller; byCookie: boolean } | undefined {
  const { db } = running().store;
  const key = /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
  const session = sessionIn(headers);
  const caller = key ? callerWithKey(db, key) : session ? callerWithSession(db, session, Date.now()) : undefined;
  return caller && { caller, byCookie: !key };
}

/** Browsers share cookies between ports, so the demo and a real store need names of their own. */
export function sessionCookieName(): string {
  return `dissent_${secretDigest(running().store.dir).slice(0, 8)}`;
}

export function sessionIn(headers: Headers): string | undefined {
  return new NextRequest("http://localhost", { headers }).cookies.get(sessionCookieName())?.value;
}

/**
 * Whether a request came from one of our own pages. SameSite is not enough: another port on this machine is the same
 * site.
 */
export function isSameOrigin(headers: Headers): boolean {
  const site = headers.get("sec-fetch-site");
  if (site) return site === "same-origin";
  const origin = URL.parse(headers.get("origin") ?? "");
  if (!origin) return false;
  return (
    origin.host === headers.get("host") ||
    origin.origin === URL.parse(running().store.config().public_url ?? "")?.origin
  );
}
