import { Agent, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse, request as send } from "node:http";
import { pipeline } from "node:stream";
import { type DashboardAddress, FRONT_SECRET_HEADER } from "@/lib/entry/server/front";

/** Gives a function that passes a request on to the main thread, and its answer back. Neither body is held. */
export function forwarderTo({ port, secret }: DashboardAddress) {
  const agent = new Agent({ keepAlive: true });
  return (request: IncomingMessage, response: ServerResponse): void => {
    const { method, url: path, headers } = request;
    const onward = send({
      agent,
      host: "127.0.0.1",
      port,
      method,
      path,
      setHost: false,
      headers: { ...withoutConnection(headers), [FRONT_SECRET_HEADER]: secret },
    });
    onward.once("response", (answer) => {
      const { "transfer-encoding": _chunked, ...passed } = withoutConnection(answer.headers);
      response.writeHead(answer.statusCode ?? 502, passed);
      pipeline(answer, response, () => {});
    });
    // Once an answer has come, the rest of a refused body may well fail to go.
    onward.on("error", () => response.headersSent || response.destroy());
    response.once("close", () => {
      // The route sees a caller that hung up, and can stop its work.
      if (!response.writableFinished || !onward.writableEnded) onward.destroy();
      request.unpipe().resume();
    });
    request.pipe(onward);
  };
}

function withoutConnection(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  const { connection: _connection, "keep-alive": _keepAlive, upgrade: _upgrade, expect: _expect, ...rest } = headers;
  return rest;
}
