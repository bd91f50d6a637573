import { createTransport } from "nodemailer";
import { DEFAULT_TIMEOUT_MS, type Delivery } from "./delivery";
import { isMailAddress } from "./mail-address";

export interface Mail {
  /** The account. Bounces go to it, whatever `from` says. */
  sender: string;
  from?: string;
  /** Bare addresses, one an item. */
  to: readonly string[];
  cc?: readonly string[];
  bcc?: readonly string[];
  subject: string;
  text: string;
  html?: string;
  attachments?: readonly { name: string; content: Buffer }[];
  /** Without angle brackets. */
  messageId?: string;
  headers?: Record<string, string>;
}

interface SmtpError {
  code?: string;
  syscall?: string;
  responseCode?: number;
  message?: string;
}

/** Sends one mail through `smtp://user:password@host:587` or `smtps://…`. `timeoutMs` bounds each wait. */
export async function sendMail(url: string, mail: Mail, { timeoutMs = DEFAULT_TIMEOUT_MS } = {}): Promise<Delivery> {
  const { sender, to, cc = [], bcc = [] } = mail;
  const everyone = [...to, ...cc, ...bcc];
  // Nodemailer would read "a@example.com, b@example.com" as two people.
  if (!everyone.every(isMailAddress)) return { outcome: "failed", detail: "A recipient is not one bare address." };
  if (!URL.canParse(url)) return { outcome: "failed", detail: "The SMTP URL is not valid." };
  try {
    const waits = { dnsTimeout: timeoutMs, connectionTimeout: timeoutMs, greetingTimeout: timeoutMs };
    const { rejected } = await createTransport({ url, ...waits, socketTimeout: timeoutMs }).sendMail({
      envelope: { from: sender, to: everyone },
      from: mail.from || sender,
      to: [...to],
      cc: [...cc],
      subject: mail.subject,
      text: mail.text,
      html: mail.html,
      attachments: mail.attachments?.map(({ name, content }) => ({ filename: name, content })),
      messageId: mail.messageId && `<${mail.messageId}>`,
      headers: mail.headers,
      disableFileAccess: true,
      disableUrlAccess: true,
    });
    if (!rejected?.length) return { outcome: "sent" };
    return { outcome: "sent", detail: `The mail server refused ${rejected.join(", ")}, and took the others.` };
  } catch (error) {
    return failure(error as SmtpError);
  }
}

const BEFORE_THE_MESSAGE: Record<string, string> = {
  EDNS: "The mail server's name was not found",
  EAUTH: "The mail server refused the login",
  ETLS: "No encrypted connection could be made",
  EENVELOPE: "The sender or the recipients were refused",
};

/** In our own words: a server's may quote the login. */
function failure({ code = "no answer", syscall, responseCode, message = "" }: SmtpError): Delivery {
  const neverConnected = syscall === "connect" || /^(Connection timeout|Greeting never)|certificate/i.test(message);
  const cause =
    BEFORE_THE_MESSAGE[code] ??
    (responseCode && "The mail server refused the message") ??
    (neverConnected && "No connection to the mail server could be made");
  if (cause) return { outcome: "failed", detail: `${cause} (${responseCode ?? code}).` };
  return { outcome: "unknown", detail: `The mail server stopped answering (${code}).` };
}
