import type { HeaderReader } from "@/lib/base/http-request";
import { secretDigest } from "@/lib/base/ids";
import { running } from "@/lib/entry/server/running";
import type { Caller } from "@/lib/model/access";
import { callerWithKey } from "@/lib/services/access/keys";
import { callerWithCookie, callerWithSession } from "@/lib/services/access/sessions";

/** Who sent these headers: by key, by a page's session, or by a cookie alone. The address they came from earns no trust. */
export function callerOf(headers: HeaderReader): { caller: Caller; byCookie: boolean } | undefined {
  const { db } = running().store;
  const found = (caller: Caller | undefined, byCookie = false) => caller && { caller, byCookie };
  const key = keyIn(headers);
  if (key) return found(callerWithKey(db, key));
  const session = sessionIn(headers);
  if (session) return found(callerWithSession(db, session, Date.now()));
  return found(callerWithCookie(db, cookieIn(headers) ?? "", Date.now()), true);
}

export function keyIn(headers: HeaderReader): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
}

/** Another site's page can neither read the secret nor set this header. */
export function sessionIn(headers: HeaderReader): string {
  return headers.get("x-dissent-session") ?? "";
}

/** Browsers share cookies between ports, so the demo and a real store need names of their own. */
export function sessionCookieName(): string {
  return `dissent_${secretDigest(running().store.dir).slice(0, 8)}`;
}

export function cookieIn(headers: HeaderReader): string | undefined {
  return new RegExp(`(?:^|; *)${sessionCookieName()}=([\\w.-]+)`).exec(headers.get("cookie") ?? "")?.[1];
}

/**
 * Whether a request came from one of our own pages. SameSite is not enough: another port on this machine is the same
 * site.
 */
export function isSameOrigin(headers: HeaderReader): boolean {
  const site = headers.get("sec-fetch-site");
  if (site) return site === "same-origin";
  const origin = URL.parse(headers.get("origin") ?? "");
  if (!origin) return false;
  return (
    origin.host === headers.get("host") ||
    origin.origin === URL.parse(running().store.config().public_url ?? "")?.origin
  );
}
