import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { isIP } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import { whenWritable, withoutWaiting } from "@/db/write-lock";
import { messageOf } from "@/lib/base/errors";
import type { Store } from "@/lib/store/store";
import { tryToSyncConfig } from "./scheduler";

/** Runs before every request but a judge's. False means that it has answered. */
export type Guard = (request: IncomingMessage, response: ServerResponse) => Promise<boolean>;

export function guardOf(store: Store, host: string): Guard {
  const ownNames = () => [host.toLowerCase(), URL.parse(store.config().public_url ?? "")?.hostname ?? ""];
  let next: Promise<{ isInForce: boolean; fault?: string }> | undefined;
  /** One look at the files serves all the requests that arrived before it. */
  const look = async () => {
    await nextTurn();
    next = undefined;
    return { isInForce: withoutWaiting(store.db, () => tryToSyncConfig(store)), fault: faultOfPlace(store) };
  };
  return async (request, response) => {
    next ??= look();
    const { isInForce, fault } = await next;
    if (!secure(request, response, ownNames)) return false;
    if (fault) return refuse(response, 503, fault);
    // An edit of the config that cannot be recorded yet holds up every request but Freeze.
    if (!isInForce && request.url !== "/api/v1/freeze") await whenWritable(store.db, () => tryToSyncConfig(store));
    return true;
  };
}

/** What a removed database acknowledged would be lost, so the server then refuses every request. */
function faultOfPlace(store: Store): string | undefined {
  try {
    store.assertInPlace();
  } catch (error) {
    return messageOf(error);
  }
}

function refuse(response: ServerResponse, status: number, error: string): false {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error }));
  return false;
}

/** Sets the security headers, and answers itself where the Host is not one of ours. */
function secure(request: IncomingMessage, response: ServerResponse, ownNames: () => string[]): boolean {
  const policy = contentPolicy(randomUUID());
  // Next takes the nonce for its scripts from the request's copy.
  request.headers["content-security-policy"] = policy;
  response.setHeader("content-security-policy", policy);
  response.setHeader("x-content-type-options", "nosniff");
  // Login links carry their token in the query.
  response.setHeader("referrer-policy", "same-origin");
  response.setHeader("cross-origin-resource-policy", "same-origin");
  if (!request.url?.startsWith("/_next/static/")) response.setHeader("cache-control", "no-store");

  if (isOwnHost(request.headers.host, ownNames)) return true;
  return refuse(response, 421, "Dissent does not answer to this host name. Set it as public_url in the config.");
}

/** A stranger's page can point its own name at this machine (DNS rebinding). It cannot do that with a bare address. */
function isOwnHost(host: string | undefined, ownNames: () => string[]): boolean {
  const name = URL.parse(`http://${host ?? ""}`)?.hostname;
  if (!name) return false;
  return name === "localhost" || isIP(name.replace(/^\[|\]$/g, "")) !== 0 || ownNames().includes(name);
}

function contentPolicy(nonce: string): string {
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    // The charts position themselves with style attributes.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}
