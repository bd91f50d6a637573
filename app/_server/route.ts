import type { z } from "zod";
import { whenWritable } from "@/db/write-lock";
import { isDiskFault, isUserError, UserError, validate } from "@/lib/base/errors";
import type { HttpRequest } from "@/lib/base/http-request";
import { running } from "@/lib/entry/server/running";
import { tryToSyncConfig } from "@/lib/entry/server/scheduler";
import { type Caller, mayActAs, type Role } from "@/lib/model/access";
import { isUnconfirmedKey } from "@/lib/services/access/keys";
import type { Store } from "@/lib/store/store";
import { callerOf, keyIn } from "./caller";
import { DEFAULT_BODY_BYTES, jsonBody } from "./json-body";

/** What a route takes and gives. It drives the checks below and the OpenAPI document. */
export interface RouteSpec<Query = unknown, Body = unknown> {
  summary: string;
  /** The owner may always call it. */
  roles: readonly Role[] | "anyone";
  query?: z.ZodType<Query>;
  /** Leave it out to read `request.body` yourself. */
  body?: z.ZodType<Body>;
  maxBodyBytes?: number;
  /** The media types of a body that the route reads itself. */
  accepts?: readonly string[];
  response?: z.ZodType;
  /** It is handled at once. Any other request that is no GET first waits for the write lock to be free. */
  needsNoLock?: boolean;
}

export interface RouteCall<Query, Body> {
  request: HttpRequest;
  store: Store;
  now: number;
  params: Record<string, string>;
  query: Query;
  body: Body;
}

type NextContext = { params: Promise<Record<string, string>> };
export type RouteHandler = ((request: HttpRequest, context: NextContext) => Promise<Response>) & { spec: RouteSpec };

/** A route for some roles: authorises, parses, and answers with JSON unless `handle` gives a Response. */
export function route<Query = undefined, Body = undefined>(
  spec: RouteSpec<Query, Body> & { roles: readonly Role[] },
  handle: (call: RouteCall<Query, Body> & { caller: Caller }) => unknown,
): RouteHandler {
  return answering(spec, async (request, context) => {
    const caller = authorise(request, spec.roles);
    const call = await parse(spec, request, context);
    const mayWait = spec.body || !spec.needsNoLock;
    // Authorised again, since the key may have been revoked while the request waited, or while its body came.
    const again = () => authorise(request, spec.roles);
    return inTurn(spec, call, (now) =>
      handle({ ...call, request: checkedAtEnd(request, again), now, caller: mayWait ? again() : caller }),
    );
  });
}

/** The same request, whose body fails at its end where `check` throws. */
function checkedAtEnd(request: HttpRequest, check: () => void): HttpRequest {
  async function* body() {
    yield* request.body ?? [];
    check();
  }
  const { method, url, headers } = request;
  return {
    method,
    url,
    headers,
    body: body(),
    get signal() {
      return request.signal;
    },
  };
}

/** A route that needs no key or login. */
export function openRoute<Query = undefined, Body = undefined>(
  spec: Omit<RouteSpec<Query, Body>, "roles">,
  handle: (call: RouteCall<Query, Body>) => unknown,
): RouteHandler {
  return answering({ ...spec, roles: "anyone" }, async (request, context) => {
    const call = await parse(spec, request, context);
    return inTurn(spec, call, (now) => handle({ ...call, now }));
  });
}

function inTurn(
  { needsNoLock }: Pick<RouteSpec, "needsNoLock">,
  { request, store }: { request: HttpRequest; store: Store },
  handle: (now: number) => unknown,
): unknown {
  if (needsNoLock || isRead(request)) return handle(Date.now());
  return whenWritable(store.db, () => {
    // The config may have been edited while the body came, or during the wait.
    tryToSyncConfig(store);
    return handle(Date.now());
  });
}

function isRead({ method }: HttpRequest): boolean {
  return method === "GET" || method === "HEAD";
}

/** The refusal of a wrong key or link: 401, or 429 once this address has sent too many. */
export function failedLogin(request: HttpRequest, message: string): UserError {
  const wait = running().failedLogins.fail(request.headers.get("x-dissent-peer") ?? "", Date.now());
  return wait > 0 ? new UserError(`Too many failed logins. Wait ${wait} seconds.`, 429) : new UserError(message, 401);
}

function authorise(request: HttpRequest, roles: readonly Role[]): Caller {
  const found = callerOf(request.headers);
  if (!found && isUnconfirmedKey(running().store.db, keyIn(request.headers) ?? "")) {
    throw new UserError(
      "The store was restored from a backup. This key works again once the owner runs `dissent keys confirm NAME`, or confirms it on the Access page.",
      401,
    );
  }
  if (!found && request.headers.get("authorization")) throw failedLogin(request, "This key is unknown or revoked.");
  if (!found)
    throw new UserError("Sign in, or send `Authorization: Bearer KEY`. `dissent keys create` makes a key.", 401);
  const { caller, byCookie } = found;
  if (!mayActAs(caller, roles))
    throw new UserError(`This needs the ${roles.join(" or ")} role, not ${caller.role}.`, 403);
  if (byCookie && !isRead(request)) {
    throw new UserError("A cookie alone changes nothing. In a browser, sign in again. In a script, send a key.", 403);
  }
  return caller;
}

async function parse<Query, Body>(
  spec: Omit<RouteSpec<Query, Body>, "roles">,
  request: HttpRequest,
  context: NextContext,
) {
  const given = [...new URL(request.url).searchParams].filter(([, value]) => value !== "");
  const query = (spec.query && validate(spec.query, Object.fromEntries(given))) as Query;
  const body = (spec.body &&
    validate(spec.body, await jsonBody(request, spec.maxBodyBytes ?? DEFAULT_BODY_BYTES))) as Body;
  return { request, store: running().store, params: (await context.params) ?? {}, query, body };
}

function answering(
  spec: RouteSpec,
  run: (request: HttpRequest, context: NextContext) => Promise<unknown>,
): RouteHandler {
  const handler = async (request: HttpRequest, context: NextContext) => {
    try {
      const result = await run(request, context);
      return result instanceof Response ? result : Response.json(result ?? {});
    } catch (error) {
      if (isUserError(error)) {
        const headers = "retryAfter" in error ? { "retry-after": String(error.retryAfter) } : undefined;
        return Response.json({ error: error.message }, { status: error.status, headers });
      }
      console.error(error);
      if (isDiskFault(error)) {
        return Response.json({ error: "Dissent's disk is full or failing. Try this again later." }, { status: 507 });
      }
      return Response.json({ error: "Dissent could not do this. The server's log says why." }, { status: 500 });
    }
  };
  return Object.assign(handler, { spec });
}
