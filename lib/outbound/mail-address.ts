const PART = String.raw`[^\s\p{C}@<>()[\]\\,;:"]+`;
const BARE_ADDRESS = new RegExp(`^${PART}@${PART}$`, "u");

/** One address with no name, group or comment, so that every mail program reads it as the same one person. */
export function isMailAddress(text: string): boolean {
  return BARE_ADDRESS.test(text);
}

export interface Mailbox {
  /** Empty where there is none. */
  name: string;
  address: string;
}

const NAMED = /^(?:"((?:[^"\\]|\\["\\])*)" *|([^"\\,;:()[\]<>]*))<([^<>]+)>$/u;
/** What could read as an address or break the header. Mail programs decode `=?…?=`, which could hide either. */
const NOT_IN_A_NAME = /[@<>\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]|=\?/u;

/** Reads `ann@example.com`, `Ann <ann@example.com>` or `"Lee, Ann" <ann@example.com>`, and nothing looser. */
export function parseMailbox(text: string): Mailbox | undefined {
  if (isMailAddress(text)) return { name: "", address: text };
  const [, quoted, plain = "", address = ""] = NAMED.exec(text) ?? [];
  if (!isMailAddress(address)) return undefined;
  const name = quoted?.replace(/\\(.)/g, "$1") ?? plain;
  // Some mail programs repeat the address as its name, and a reply copies that.
  if (name.trim() === address) return { name: "", address };
  // NFKC turns the full-width and small forms of these signs into the plain ones.
  return NOT_IN_A_NAME.test(name.normalize("NFKC")) ? undefined : { name: name.trim(), address };
}

/**
 * The address that a recipient stands for, with its case kept. Anything that is not plainly one mailbox stays whole, so
 * that it never equals an address on a list: a phone number, two people, or `"me@example.com" <other@example.org>`.
 */
export function bareAddress(recipient: string): string {
  return parseMailbox(recipient)?.address ?? recipient;
}
