import { unescape as percentDecoded } from "node:querystring";
import { Readable } from "node:stream";
import { domainToASCII } from "node:url";
import { createTransport } from "nodemailer";
import { DEFAULT_TIMEOUT_MS, type Delivery } from "./delivery";
import { bareAddress, parseMailbox } from "./mail-address";

export interface Mail {
  /** The account. Bounces go to it, whatever `from` says. */
  sender: string;
  from?: string;
  /** One mailbox an item, with or without a name. */
  to: readonly string[];
  cc?: readonly string[];
  bcc?: readonly string[];
  replyTo?: string;
  /** Message-IDs, without angle brackets. */
  inReplyTo?: string;
  references?: readonly string[];
  subject: string;
  text: string;
  html?: string;
  /** `inviteMethod` marks the iCalendar file that is the mail's invite, and is its METHOD. */
  attachments?: readonly { name: string; content: Buffer; inviteMethod?: string }[];
  /** Without angle brackets. */
  messageId?: string;
  headers?: Record<string, string>;
}

export interface MailOptions {
  /** Bounds each wait. */
  timeoutMs?: number;
  /** Asked once the server is ready for the message. A sentence that it gives stops the mail, and is the failure's detail. */
  holdBack?(): string | undefined;
}

interface SmtpError {
  code?: string;
  responseCode?: number;
}

/** Sends one mail through `smtp://user:password@host:587` or `smtps://…`. */
export async function sendMail(url: string, mail: Mail, options: MailOptions = {}): Promise<Delivery> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, holdBack } = options;
  const { sender, to, cc = [], bcc = [] } = mail;
  const named = [...to, ...cc, ...bcc];
  // Nodemailer would read "a@example.com, b@example.com" as two people.
  if (!named.every(parseMailbox)) return { outcome: "failed", detail: "A recipient is not one address." };
  if (mail.replyTo && !parseMailbox(mail.replyTo)) return { outcome: "failed", detail: "reply_to is not one address." };
  const everyone = named.map(bareAddress);
  if (!URL.canParse(url)) return { outcome: "failed", detail: "The SMTP URL is not valid." };
  const requireTLS = guardsPassword(new URL(url));

  let heldBack: string | undefined;
  // A server takes a mail only after its last byte, so until then nothing can have left.
  let handedOver = false;
  async function* watched(message: Readable) {
    heldBack = holdBack?.();
    if (heldBack) throw new Error(heldBack);
    yield* message;
    handedOver = true;
  }

  try {
    const waits = { dnsTimeout: timeoutMs, connectionTimeout: timeoutMs, greetingTimeout: timeoutMs };
    const transport = createTransport({ url, requireTLS, ...waits, socketTimeout: timeoutMs });
    transport.use("stream", ({ message }, done) => {
      message.processFunc((whole) => Readable.from(watched(whole), { objectMode: false }));
      done();
    });
    const { rejected, response } = await transport.sendMail({
      envelope: { from: sender, to: everyone },
      from: asRead(mail.from || sender),
      to: to.map(asRead),
      cc: cc.map(asRead),
      replyTo: mail.replyTo && asRead(mail.replyTo),
      inReplyTo: mail.inReplyTo && `<${mail.inReplyTo}>`,
      references: mail.references?.map((id) => `<${id}>`),
      subject: mail.subject,
      text: mail.text,
      html: mail.html,
      ...filesOf(mail),
      messageId: mail.messageId && `<${mail.messageId}>`,
      headers: mail.headers,
      disableFileAccess: true,
      disableUrlAccess: true,
    });
    const providerId = idInReply(response, [sender, mail.from ?? "", ...everyone], new URL(url));
    if (!rejected?.length) return { outcome: "sent", providerId };
    const refusals = new Set(rejected.map((address) => onTheWire(String(address))));
    const refused = everyone.filter((address) => refusals.has(onTheWire(address)));
    const accepted = everyone.filter((address) => !refused.includes(address));
    const detail = `The mail server refused ${refused.join(", ")}, and took the others.`;
    return { outcome: "partly_sent", detail, accepted, refused, providerId };
  } catch (error) {
    if (heldBack) return { outcome: "failed", detail: heldBack };
    return failure(error as SmtpError, { handedOver, requireTLS });
  }
}

/** Mail programs act on an invite that is an alternative to the text. Base64 keeps its line ends as they were approved. */
function filesOf({ attachments = [] }: Mail) {
  return {
    attachments: attachments.map(({ name, content, inviteMethod }) => ({
      filename: name,
      content,
      // With two text/calendar parts, some programs show the invite twice.
      contentType: inviteMethod && "application/ics",
    })),
    alternatives: attachments
      .filter(({ inviteMethod }) => inviteMethod)
      .map(({ content, inviteMethod }) => ({
        content,
        contentType: `text/calendar; charset=utf-8; method=${inviteMethod}`,
        contentTransferEncoding: "base64" as const,
      })),
  };
}

/** Split into name and address here, so that Nodemailer cannot read the text in another way than the gate did. */
function asRead(mailbox: string) {
  return parseMailbox(mailbox) ?? mailbox;
}

/** As in "250 Ok ID" (Amazon SES), "250 Ok: queued as ID", "250 OK id=ID" and "250 2.0.0 OK <ID@host>" (Exchange). */
const ID_IN_REPLY = /(?:\bqueued as |\bid=|<|^250 ok:? )([\w.+=-]{8,200})(?=[@>\s]|$)/im;

/** The id is logged for ever, so a word that is part of an address or of the login is never taken for one. */
function idInReply(reply: string | undefined, addresses: string[], { username, password }: URL): string | undefined {
  const id = ID_IN_REPLY.exec(reply ?? "")?.[1];
  if (!id || !/\d/.test(id)) return undefined;
  const isPrivate = [...addresses, percentDecoded(username), percentDecoded(password)].some((text) =>
    text.toLowerCase().includes(id.toLowerCase()),
  );
  return isPrivate ? undefined : id;
}

/** Nodemailer reports an address as it sent it, with the domain in lower-case ASCII. */
function onTheWire(address: string): string {
  return address.replace(/[^@]*$/, (domain) => domainToASCII(domain) || domain);
}

/** Whether STARTTLS must succeed before the login. Whoever is on the path can strip the server's offer of it. */
function guardsPassword({ protocol, username, password, searchParams }: URL): boolean {
  const optsOut = searchParams.get("requireTLS") === "false" || searchParams.get("ignoreTLS") === "true";
  return protocol === "smtp:" && Boolean(username || password) && !optsOut;
}

const CAUSES: Record<string, string> = {
  EDNS: "The mail server's name was not found",
  EAUTH: "The mail server refused the login",
  ETLS: "No encrypted connection could be made",
  EENVELOPE: "The sender or the recipients were refused",
  EMESSAGE: "The mail server refused the message",
};

const NO_TLS =
  "The password is sent only over TLS. Use smtps://, or a port with STARTTLS. To send it in the clear, add ?requireTLS=false to the URL.";

/** In our own words: a server's may quote the login. */
function failure(
  { code = "no answer", responseCode }: SmtpError,
  sending: { handedOver: boolean; requireTLS: boolean },
): Delivery {
  const isRefused = responseCode !== undefined && responseCode >= 400;
  if (sending.handedOver && !isRefused) {
    return { outcome: "unknown", detail: `The mail server stopped answering (${code}).` };
  }
  const cause =
    CAUSES[code] ?? (isRefused ? CAUSES.EMESSAGE : "The connection to the mail server failed before the message");
  const lacksTls = sending.requireTLS && isRefused && (code === "ETLS" || code === "ECONNECTION");
  return { outcome: "failed", detail: `${cause} (${responseCode ?? code}).${lacksTls ? ` ${NO_TLS}` : ""}` };
}
