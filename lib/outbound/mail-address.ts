const PART = String.raw`[^\s\p{C}@<>()[\]\\,;:"]+`;
const BARE_ADDRESS = new RegExp(`^${PART}@${PART}$`, "u");

/** One address with no name, group or comment, so that every mail program reads it as the same one person. */
export function isMailAddress(text: string): boolean {
  return BARE_ADDRESS.test(text);
}
