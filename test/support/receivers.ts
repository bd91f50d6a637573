import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer, text } from "node:stream/consumers";
import PostalMime, { type Email } from "postal-mime";
import { SMTPServer, type SMTPServerOptions } from "smtp-server";

interface ReceivedMail {
  /** Who really gets it, bcc included. */
  envelope: { from: string; to: string[] };
  raw: string;
  parsed: Email;
}

export interface ReceivedRequest {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

interface SmtpOptions extends SMTPServerOptions {
  /** Runs once a mail is kept and before it is acknowledged. Throw to answer with an error. */
  onMail?(mail: ReceivedMail): unknown;
}

/** A real SMTP server on loopback. */
export async function smtpReceiver({ onMail, ...options }: SmtpOptions = {}) {
  const mails: ReceivedMail[] = [];
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 50,
    onData(stream, { envelope }, done) {
      const from = envelope.mailFrom ? envelope.mailFrom.address : "";
      const to = envelope.rcptTo.map(({ address }) => address);
      buffer(stream)
        .then(async (raw) => {
          const mail = { envelope: { from, to }, raw: raw.toString(), parsed: await PostalMime.parse(raw) };
          mails.push(mail);
          await onMail?.(mail);
        })
        .then(() => done(), done);
    },
    ...options,
  });
  // A sender that is killed resets its connection.
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.server.address() as AddressInfo;
  return { url: `smtp://127.0.0.1:${port}`, mails, close: () => new Promise<void>((done) => server.close(done)) };
}

/** A real HTTP server on loopback. It answers 200 unless `answer` is given. */
export async function httpReceiver(
  answer: (response: ServerResponse, request: ReceivedRequest) => unknown = (response) => response.end("ok"),
) {
  const requests: ReceivedRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const { method = "", url: path = "", headers } = incoming;
    const request = { method, path, headers, body: await text(incoming) };
    requests.push(request);
    await answer(response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const close = () => new Promise<void>((done) => server.close(() => done()).closeAllConnections());
  return { url: `http://127.0.0.1:${port}`, requests, close };
}
