import type { IncomingMessage, ServerResponse } from "node:http";
import { withoutWaiting } from "@/db/write-lock";
import { isUserError, messageOf } from "@/lib/base/errors";
import { tryToSyncConfig } from "@/lib/entry/server/scheduler";
import { upstreamRequest } from "@/lib/model/wire/upstream-request";
import { openUpstream, whyFailed } from "@/lib/outbound/upstream";
import { type Admitted, admit } from "@/lib/services/judges/admit";
import { Recorder } from "@/lib/services/judges/recorder";
import type { Store } from "@/lib/store/store";
import { Copies } from "./copies";

/** These describe one connection, or would tell the caller something about Dissent's own address. */
const NOT_RELAYED =
  /^(connection|keep-alive|transfer-encoding|upgrade|trailer|proxy-.+|set-cookie|alt-svc|strict-transport-security)$/i;
const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
};
/** The caller decides how long a model may take. This only frees a connection whose other end has vanished. */
const SILENCE_TIMEOUT_MS = 3_600_000;

/** Relays the calls under `/judge/`. `answer` gives whether a request was one of them. */
export function judgeRelay(store: Store) {
  const recorder = new Recorder(store);
  const copies = new Copies();
  const underWay = new Set<Promise<void>>();
  return {
    answer(request: IncomingMessage, response: ServerResponse): boolean {
      if (!request.url?.startsWith("/judge/")) return false;
      const answering = (async () => {
        withoutWaiting(store.db, () => tryToSyncConfig(store));
        await relay(admit(store, request), request, response, { recorder, copies });
      })()
        .catch((error) => {
          if (isUserError(error)) return refuse(response, error.status, error.message);
          console.error(`A judge's call could not be relayed: ${messageOf(error)}`);
          refuse(response, 500, "The call could not be relayed. The server's log says why.");
        })
        .finally(() => underWay.delete(answering));
      underWay.add(answering);
      return true;
    },
    /** Waits for the calls under way, and records all that are waiting. */
    async flush(): Promise<void> {
      await Promise.all(underWay);
      await recorder.flush();
    },
  };
}

async function relay(
  admitted: Admitted,
  request: IncomingMessage,
  response: ServerResponse,
  { recorder, copies }: { recorder: Recorder; copies: Copies },
): Promise<void> {
  const [at, started] = [Date.now(), performance.now()];
  const cancel = new AbortController();
  const closed = new Promise((resolve) => response.once("close", resolve));
  request.socket.setTimeout(SILENCE_TIMEOUT_MS);
  const asked = copies.of(request);
  const sent = () => ({ headers: request.headers, body: asked.read() });
  request.once("end", () => recorder.noteArrival({ ...admitted, request: sent() }));

  let broke: string | undefined;
  let answered: { answer: IncomingMessage; copy: ReturnType<Copies["of"]> } | undefined;
  openUpstream(upstreamRequest(admitted.judge, admitted.call), request, cancel.signal)
    .then((answer) => {
      if (answer.headers.location && Math.floor((answer.statusCode ?? 0) / 100) === 3) {
        // The caller would follow it, with the work and its Dissent key.
        broke = `The upstream answered ${answer.statusCode}, and redirects are not followed. Correct upstream in the config.`;
        return refuse(response, 502, broke, { "x-should-retry": "false" });
      }
      pass(answer, response);
      answered = { answer, copy: copies.of(answer) };
      answer.once("error", () => {
        broke ??= "The upstream broke off its reply.";
        // The caller gets what came, and then the same cut.
        response.socket?.destroySoon();
      });
    })
    .catch((error) => {
      broke ??= whyFailed(error);
      refuse(response, 502, broke);
    });

  await closed;
  if (!response.writableFinished) broke ??= "The caller hung up before the reply was over.";
  if (!answered?.answer.readableEnded || !request.readableEnded) cancel.abort();
  // An upstream may answer before it has read the whole request, whose rest must not block the connection.
  request.unpipe().resume();
  const answer = answered && {
    status: answered.answer.statusCode ?? 0,
    headers: answered.answer.headers,
    body: answered.copy.read(),
  };
  recorder.add({ ...admitted, at, latencyMs: performance.now() - started, request: sent(), answer, broke });
  asked.release();
  answered?.copy.release();
}

function pass(answer: IncomingMessage, response: ServerResponse): void {
  const headers = answer.rawHeaders.filter((_, index, raw) => !NOT_RELAYED.test(raw[index - (index % 2)] ?? ""));
  response.sendDate = false;
  response.writeHead(answer.statusCode ?? 502, answer.statusMessage, headers);
  // A stream's headers come long before its first token.
  if (answer.readableLength === 0) response.flushHeaders();
  answer.pipe(response);
}

/** One body suits both SDKs: Anthropic's reads `type` and `error.type`, and OpenAI's reads `error.message` and `error.code`. */
function refuse(response: ServerResponse, status: number, why: string, headers: Record<string, string> = {}): void {
  if (response.headersSent || response.destroyed) {
    response.destroy();
    return;
  }
  const error = { type: ERROR_TYPES[status] ?? "api_error", message: `Dissent: ${why}`, code: "dissent_error" };
  response.writeHead(status, { "content-type": "application/json", "cache-control": "no-store", ...headers });
  response.end(JSON.stringify({ type: "error", error }));
}
