import { hash } from "node:crypto";
import type { Address, Email, Mailbox } from "postal-mime";
import { contentHash, type HashedContent } from "@/lib/model/message/content-hash";

/** As many as a `send` row may hold. */
const MOST_HASHES = 64;
/** With more lines in doubt than this, they are taken to be all quoted or all not. */
const MOST_DOUBTFUL_LINES = 3;
const FROM_LINE = /^>*From /gm;

type Spelling = (mailbox: Mailbox) => string;
type Bodies = Pick<Email, "text" | "html">;

const bare: Spelling = ({ address, name }) => address || name;
const named =
  (needsQuotes: (name: string) => boolean): Spelling =>
  (mailbox) => {
    const { name, address } = mailbox;
    if (!name || !address) return bare(mailbox);
    return `${needsQuotes(name) ? `"${name.replace(/["\\]/g, "\\$&")}"` : name} <${address}>`;
  };
const SPELLINGS = [bare, named(() => false), named((name) => /[()<>@,:;."[\]\\]/.test(name)), named(() => true)];

/**
 * The hashes that a gate may have logged for a mail, the plainest first. Mail keeps no record of its first line ends,
 * of how its addresses were spelled, or of which of its parts the gate was shown. The first hash is part of the
 * identity of a mail with no Message-ID, so it must never change.
 */
export function candidateHashes(mail: Email): string[] {
  const attachments = mail.attachments.map(({ filename, content }) => ({
    name: filename ?? "",
    sha256: hash("sha256", typeof content === "string" ? content : new Uint8Array(content)),
  }));
  const thread = { in_reply_to: mail.inReplyTo, references: mail.references };
  const spelled = SPELLINGS.map((spell) => {
    const [to = [], cc = [], bcc = []] = [mail.to, mail.cc, mail.bcc].map((list) => spelledAs(spell, list));
    return {
      to,
      cc,
      bcc,
      from: spelledAs(spell, mail.from && [mail.from])[0],
      reply_to: spelledAs(spell, mail.replyTo)[0],
    };
  });
  const addressings = [...new Map(spelled.map((each) => [JSON.stringify(each), each])).values()];

  const hashes = new Set<string>();
  for (const lineEnd of ["\n", "\r\n"]) {
    const ended = (text = "") => text.replace(/\r?\n/g, lineEnd);
    const files = filesAsGiven(mail, attachments, ended);
    // Each line end has half of the room, so that a mail with many readings keeps the plainest of both.
    const room = hashes.size + MOST_HASHES / 2;
    for (const { text, html } of bodyReadings(mail)) {
      for (const { to, cc, bcc, from, reply_to } of addressings) {
        const plain = { recipients: to, subject: mail.subject ?? "", body: ended(text) };
        const whole = { ...plain, cc, bcc, html: ended(html), attachments };
        const toEveryone = { ...plain, recipients: [...to, ...cc, ...bcc] };
        // A gate that knows of one body only hashes the HTML as that.
        const htmlAsBody = text === undefined ? [{ ...plain, body: whole.html }] : [];
        const threaded = { ...whole, ...thread, reply_to, attachments: files };
        const candidates: HashedContent[] = [
          plain,
          toEveryone,
          whole,
          { ...whole, from },
          ...htmlAsBody,
          threaded,
          { ...threaded, from },
        ];
        for (const candidate of candidates) if (hashes.size < room) hashes.add(contentHash(candidate));
      }
    }
  }
  return [...hashes];
}

/** An invite is in a mail a second time, with no name. The parser also changes a calendar's line ends. */
function filesAsGiven(mail: Email, asRead: { name: string; sha256: string }[], ended: (text: string) => string) {
  return mail.attachments.flatMap(({ filename, mimeType, content }, index) => {
    if (!["text/calendar", "application/ics"].includes(mimeType)) return asRead[index] ?? [];
    const text = typeof content === "string" ? content : new TextDecoder().decode(content);
    return filename ? { name: filename, sha256: hash("sha256", ended(text)) } : [];
  });
}

/**
 * The bodies as read, and as they may have been written. Some programs quote "From " in an mbox and leave ">From " as it
 * is, so that the two look alike, and some leave the quote in a mail that they export.
 */
function bodyReadings({ text, html }: Bodies): Bodies[] {
  const lines = (text ?? html)?.match(FROM_LINE)?.length ?? 0;
  const requoted = (change: (line: string, index: number) => string): Bodies => {
    const each = (body?: string) => {
      let index = 0;
      return body?.replace(FROM_LINE, (line) => change(line, index++));
    };
    return { text: each(text), html: each(html) };
  };
  if (lines === 0) return [{ text, html }];
  const mixes = lines > MOST_DOUBTFUL_LINES ? 0 : 2 ** lines - 2;
  return [
    { text, html },
    requoted((line) => `>${line}`),
    requoted((line) => line.replace(/^>/, "")),
    ...Array.from({ length: mixes }, (_, mix) => requoted((line, at) => (((mix + 1) >> at) & 1 ? `>${line}` : line))),
  ];
}

export function addressesOf(list?: Address[]): string[] {
  return spelledAs(bare, list);
}

function spelledAs(spell: Spelling, list: Address[] = []): string[] {
  return list.flatMap((entry) => entry.group ?? entry).flatMap((mailbox) => spell(mailbox) || []);
}
