import { hash } from "node:crypto";
import type { Address, Email } from "postal-mime";
import { contentHash, type HashedContent } from "@/lib/model/message/content-hash";

/**
 * The hashes that a gate may have logged for a mail, the plainest first. Mail keeps no record of its first line ends,
 * or of which of its parts the gate was shown.
 */
export function candidateHashes(mail: Email): string[] {
  const [to, cc, bcc] = [addressesOf(mail.to), addressesOf(mail.cc), addressesOf(mail.bcc)];
  const attachments = mail.attachments.map(({ filename, content }) => ({
    name: filename ?? "",
    sha256: hash("sha256", typeof content === "string" ? content : new Uint8Array(content)),
  }));
  const candidates = ["\n", "\r\n"].flatMap((lineEnd): HashedContent[] => {
    const ended = (text = "") => text.replace(/\r?\n/g, lineEnd);
    const plain = { recipients: to, subject: mail.subject ?? "", body: ended(mail.text) };
    const whole = { ...plain, cc, bcc, html: ended(mail.html), attachments };
    const toEveryone = { ...plain, recipients: [...to, ...cc, ...bcc] };
    // A gate that knows of one body only hashes the HTML as that.
    const htmlAsBody = mail.text === undefined ? [{ ...plain, body: whole.html }] : [];
    return [plain, toEveryone, whole, { ...whole, from: mail.from?.address }, ...htmlAsBody];
  });
  return [...new Set(candidates.map(contentHash))];
}

export function addressesOf(list: Address[] = []): string[] {
  return list.flatMap((entry) => entry.group ?? entry).flatMap(({ address, name }) => address || name || []);
}
