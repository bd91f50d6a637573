import { hash } from "node:crypto";

/** Everything that an approval covers. */
export interface HashedContent {
  recipients: readonly string[];
  subject: string;
  body: string;
  cc?: readonly string[];
  bcc?: readonly string[];
  from?: string;
  reply_to?: string;
  in_reply_to?: string;
  /** A list, or the header's own text. */
  references?: string | readonly string[];
  html?: string;
  attachments?: readonly { name: string; sha256: string }[];
}

/**
 * SHA-256 of the message as Python's `json.dumps(..., sort_keys=True)` writes it, so that it equals the hashes in the
 * logs of gates written in Python.
 */
export function contentHash(message: HashedContent): string {
  const optional = (key: string, value: string | readonly Json[] = "") => (value.length > 0 ? { [key]: value } : {});
  const attachments = message.attachments?.map(({ name, sha256 }) => ({ name, sha256 }));
  const canonical = pythonJson({
    to: addressList(message.recipients),
    subject: pythonStrip(message.subject),
    body: pythonStrip(message.body),
    ...optional("cc", addressList(message.cc ?? [])),
    ...optional("bcc", addressList(message.bcc ?? [])),
    ...optional("from", message.from?.toLowerCase()),
    ...optional("reply_to", message.reply_to?.toLowerCase()),
    ...optional("in_reply_to", messageIds(message.in_reply_to).join(" ")),
    ...optional("references", messageIds(message.references)),
    ...optional("html", pythonStrip(message.html ?? "")),
    ...optional("attachments", attachments),
  });
  return hash("sha256", canonical);
}

/** The Message-IDs in a header's text or in a list, in order and without their angle brackets. */
export function messageIds(given: string | readonly string[] = []): string[] {
  return [given].flat().flatMap((text) => text.match(/[^ \t\r\n<>]+/g) ?? []);
}

type Json = string | readonly Json[] | { [key: string]: Json };

/** UTF-8 bytes sort by code point. JavaScript's own order is by UTF-16 unit. */
function addressList(addresses: readonly string[]): string[] {
  return addresses.map((address) => address.toLowerCase()).sort((a, b) => Buffer.from(a).compare(Buffer.from(b)));
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python counts these four separators as space.
const PYTHON_SPACE = /[\p{White_Space}\x1c-\x1f]/u;

/** A loop, since a pattern anchored at the end takes quadratic time on a long run of inner space. */
function pythonStrip(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && PYTHON_SPACE.test(text.charAt(start))) start++;
  while (end > start && PYTHON_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

function pythonJson(value: Json): string {
  if (typeof value === "string") {
    const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return JSON.stringify(value).replace(/[^ -~]/g, escaped);
  }
  if (Array.isArray(value)) return `[${value.map(pythonJson).join(", ")}]`;
  const fields = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${fields.map(([key, inner]) => `"${key}": ${pythonJson(inner)}`).join(", ")}}`;
}
