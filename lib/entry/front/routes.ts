import type { IncomingMessage, ServerResponse } from "node:http";
import { callerOf } from "@/app/_server/caller";
import type { RouteHandler } from "@/app/_server/route";
import { GET as health } from "@/app/api/health/route";
import { GET as collectDraft } from "@/app/api/v1/drafts/[id]/route";
import { POST as sendDraft } from "@/app/api/v1/drafts/[id]/send/route";
import { POST as withdrawDraft } from "@/app/api/v1/drafts/[id]/withdraw/route";
import { POST as proposeDraft } from "@/app/api/v1/drafts/route";
import { POST as postEvents } from "@/app/api/v1/events/route";
import { GET as readFreeze, POST as setFreeze } from "@/app/api/v1/freeze/route";
import { POST as postOpaLogs } from "@/app/api/v1/opa/logs/route";
import { POST as redeem } from "@/app/api/v1/redeem/route";
import { POST as send } from "@/app/api/v1/send/route";
import { POST as postLogs } from "@/app/v1/logs/route";
import type { HeaderReader, HttpRequest } from "@/lib/base/http-request";

/** The routes that a pipeline waits on, and Freeze. Each must be quick, since they share one thread. */
const ROUTES: [RegExp, RouteHandler][] = [
  [/^POST \/api\/v1\/events$/, postEvents],
  [/^POST \/api\/v1\/send$/, send],
  [/^POST \/api\/v1\/redeem$/, redeem],
  [/^POST \/api\/v1\/drafts$/, proposeDraft],
  [/^GET \/api\/v1\/drafts\/(?<id>[\w-]+)$/, collectDraft],
  [/^POST \/api\/v1\/drafts\/(?<id>[\w-]+)\/send$/, sendDraft],
  [/^POST \/api\/v1\/drafts\/(?<id>[\w-]+)\/withdraw$/, withdrawDraft],
  [/^POST \/api\/v1\/freeze$/, setFreeze],
  [/^GET \/api\/v1\/freeze$/, readFreeze],
  [/^GET \/api\/health$/, health],
  [/^POST \/api\/v1\/opa\/logs$/, postOpaLogs],
  [/^POST \/v1\/logs$/, postLogs],
];

/** Where a request is for one of them, gives a function that answers it as Next would. */
export function pipelineRoute(request: IncomingMessage): ((response: ServerResponse) => Promise<void>) | undefined {
  const asked = `${request.method} ${request.url?.split("?", 1)[0]}`;
  for (const [pattern, handler] of ROUTES) {
    const match = pattern.exec(asked);
    if (match && !hasWrongKey(request)) return (response) => answer(handler, { ...match.groups }, request, response);
  }
}

/** The main thread refuses those, so that one count of failed logins covers every route. */
function hasWrongKey(request: IncomingMessage): boolean {
  return request.headers.authorization !== undefined && !callerOf(headersOf(request));
}

function headersOf(request: IncomingMessage): HeaderReader {
  return { get: (name) => request.headers[name]?.toString() ?? null };
}

async function answer(
  handler: RouteHandler,
  params: Record<string, string>,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const reply = await handler(asRouteReads(request, response), { params: Promise.resolve(params) });
  const body = Buffer.from(await reply.arrayBuffer());
  for (const [name, value] of reply.headers) response.setHeader(name, value);
  response.statusCode = reply.status;
  response.end(body);
  request.resume();
}

function asRouteReads(request: IncomingMessage, response: ServerResponse): HttpRequest {
  return {
    method: request.method ?? "",
    url: `http://localhost${request.url}`,
    headers: headersOf(request),
    // A body that is refused half way must leave the connection open for the refusal.
    body: { [Symbol.asyncIterator]: () => request.iterator({ destroyOnReturn: false }) },
    get signal() {
      const hangUp = new AbortController();
      response.once("close", () => hangUp.abort());
      return hangUp.signal;
    },
  };
}
