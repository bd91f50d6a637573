/** An id without what comes with it when it is copied: space, invisible marks, quotes, brackets and a label. */
export function bareId(pasted: string): string {
  return pasted
    .replace(/\p{Cf}/gu, "")
    .replace(/^\s*message-id\s*:/i, "")
    .replace(/^[\s"'`“‘<]+|[\s"'`”’>,;]+$/g, "")
    .replace(/^(mailto|sha-?256)\s*:\s*/i, "");
}

/** Mail programs show a Message-ID with or without its angle brackets. */
export function messageIdSpellings(id: string): string[] {
  const bare = id.replace(/^<(.*)>$/, "$1");
  return [bare, `<${bare}>`];
}

export function hashSpellings(hash: string): string[] {
  return [...new Set([hash, hash.toLowerCase().replace(/^sha256:/, "")])];
}
