import { closeSync, openSync, readSync } from "node:fs";
import { constants, gunzipSync } from "node:zlib";
import { HEAD_BYTES, isGzip } from "../../input/input";
import { SEPARATOR } from "./mbox";

/** Enough for a mail's headers, and few enough to unzip in memory whatever they hold. */
const ZIPPED_BYTES = 16 * 1024;

export function isMbox(text: string): boolean {
  return SEPARATOR.test(text.trimStart().split(/\r\n?|\n/, 1)[0] ?? "");
}

export function startsAsMail(text: string): boolean {
  if (isMbox(text)) return true;
  const [block = ""] = text.trimStart().split(/\r?\n\r?\n/, 1);
  return /^[\w-]+:/.test(block) && /^(from|to):/im.test(block) && /^(date|subject|message-id):/im.test(block);
}

/** A file that cannot be opened or unzipped may be mail, and is left for the reader to refuse. */
export function mayHoldMail(file: string): boolean {
  try {
    const start = startOf(file);
    const bytes = isGzip(start)
      ? gunzipSync(start.subarray(0, ZIPPED_BYTES), { finishFlush: constants.Z_SYNC_FLUSH })
      : start;
    return startsAsMail(bytes.toString("utf8", 0, HEAD_BYTES));
  } catch {
    return true;
  }
}

function startOf(file: string): Buffer {
  const descriptor = openSync(file, "r");
  try {
    const bytes = Buffer.alloc(HEAD_BYTES);
    return bytes.subarray(0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}
