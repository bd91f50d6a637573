import path from "node:path";
import PostalMime, { type Email } from "postal-mime";
import { isUserError, messageOf } from "@/lib/base/errors";
import { fileInput, headOf } from "../../input/input";
import { MIB } from "../../input/limits";
import type { Item, Reader } from "../../input/reader";
import { folderEntries, holdsMail } from "./folder";
import { addressesOf, candidateHashes } from "./hashes";
import { MAX_MAIL_BYTES, type StoredMail, splitMbox } from "./mbox";
import { isMbox, startsAsMail } from "./recognise";
import { asLastSent } from "./resent";
import { DRAFT, whyUnsent } from "./unsent";

/** Headers that are not kept: they are long, and of no use to a `by_hand` rule. */
const SIGNATURE_HEADER = /^arc-|signature$|^autocrypt$|^x-microsoft-antispam/;
const MAILDIR_DRAFT = /[:;!]2,[A-Z]*D[A-Za-z]*$/;

/** Reads a Sent folder as `send` events: an mbox, a Maildir, or .eml files. Bodies are hashed and not kept. */
export const mailReader: Reader = {
  name: "mail",

  recognises: (head, input) => (input.isDirectory && input.path ? holdsMail(input.path) : startsAsMail(head.text)),

  async *read(input, { head }) {
    if (input.isDirectory && input.path) yield* itemsInFolder(input.path);
    else for await (const mail of splitMbox(input.open(), isMbox(head.text))) yield [await itemOf(mail)];
  },
};

async function* itemsInFolder(folder: string): AsyncGenerator<Item[]> {
  let position = 0;
  for (const entry of folderEntries(folder)) {
    if (entry.skipped) {
      yield [{ line: position, skipped: entry.skipped }];
      continue;
    }
    const file = path.relative(folder, entry.file);
    try {
      const input = fileInput(entry.file);
      for await (const { bytes } of splitMbox(input.open(), isMbox((await headOf(input)).text))) {
        yield [await itemOf({ line: ++position, bytes, file })];
      }
    } catch (error) {
      // One damaged file must not hide the sends in the others.
      if (!isUserError(error)) throw error;
      yield [{ line: ++position, problem: `${file} was not read to its end. ${error.message}` }];
    }
  }
}

async function itemOf({ line, bytes, file }: StoredMail): Promise<Item> {
  const refused = (why: string) => ({ line, problem: `${file ?? "The message"} ${why}.` });
  if (file && MAILDIR_DRAFT.test(file)) return { line, skipped: DRAFT };
  if (!bytes) return refused(`is larger than the limit of ${MAX_MAIL_BYTES / MIB} MiB`);
  let mail: Email;
  try {
    mail = asLastSent(await PostalMime.parse(bytes));
  } catch (error) {
    return refused(`cannot be read as mail: ${messageOf(error)}`);
  }

  const skipped = whyUnsent(mail);
  if (skipped) return { line, skipped };
  const headers = headersOf(mail);
  if (!["from", "to", "cc", "bcc"].some((key) => key in headers)) return refused("has no From or To header");
  const messageId = /<([^<>]+)>/.exec(mail.messageId ?? "")?.[1] ?? (mail.messageId?.trim() || undefined);
  const hashes = candidateHashes(mail);
  const row = {
    type: "send",
    at: mail.date,
    // Providers often file one mail twice, and with an id the second is a duplicate.
    id: messageId,
    message_id: messageId,
    content_hash: messageId ? undefined : hashes[0],
    content_hashes: hashes,
    recipients: [mail.to, mail.cc, mail.bcc].flatMap(addressesOf),
    subject: mail.subject,
    transport: "mail",
    headers,
  };
  return { line, row };
}

function headersOf(mail: Email): Record<string, string> {
  const headers = new Map<string, string>();
  for (const { key, value } of mail.headers) {
    if (!SIGNATURE_HEADER.test(key)) headers.set(key, headers.has(key) ? `${headers.get(key)}\n${value}` : value);
  }
  return Object.fromEntries(headers);
}
