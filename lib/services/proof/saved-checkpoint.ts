import PostalMime from "postal-mime";
import { findCheckpoint, readCheckpoint, type SignedCheckpoint } from "@/lib/model/proof/signed-note";

/** Reads a checkpoint as its keeper saved it: a mail in any encoding, a reply that quotes it, a webhook's body, or the note. */
export async function readSavedCheckpoint(saved: Buffer, where: string): Promise<SignedCheckpoint> {
  // Windows saves text as UTF-16.
  const text = new TextDecoder(saved[0] === 0xff && saved[1] === 0xfe ? "utf-16le" : "utf-8").decode(saved);
  const readings = [
    async () => text,
    () => textOfMail(saved),
    // A body that was copied out of a mail's source, without its headers.
    () => textOfMail(`Content-Transfer-Encoding: quoted-printable\n\n${text}`),
  ];
  for (const reading of readings) {
    const found = findCheckpoint(unquoted(await reading()));
    if (found) return found;
  }
  return readCheckpoint(text, where);
}

async function textOfMail(source: Buffer | string): Promise<string> {
  const mail = await PostalMime.parse(source).catch(() => undefined);
  const attached = mail?.attachments.filter(({ mimeType }) => mimeType === "message/rfc822") ?? [];
  const forwarded = await Promise.all(attached.map(({ content }) => textOfMail(Buffer.from(content as ArrayBuffer))));
  return [mail?.text, ...forwarded].join("\n");
}

/** Without a reply's marks, or the escapes that some programs add when they store JSON. */
function unquoted(text: string): string {
  return text
    .replace(/^[> ]+/gm, "")
    .replaceAll("\\u2014", "—")
    .replace(/\\u002b/gi, "+")
    .replaceAll("\\/", "/");
}
