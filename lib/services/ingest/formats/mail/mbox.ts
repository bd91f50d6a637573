import { createInterface } from "node:readline";
import { Readable } from "node:stream";

/** The limit on one message, which is far more than mail providers accept. */
export const MAX_MAIL_BYTES = 64 * 1024 * 1024;

export interface StoredMail {
  /** The line that it starts on or, in a folder, its position. */
  line: number;
  /** Null past the size limit. */
  bytes: Buffer | null;
  /** Its file, in a folder. */
  file?: string;
}

const USUAL = /\S+ +\w{3},? .{0,30}\d\d:\d\d.*/;
/** A bounce has no sender, and a quoted one may hold spaces. Then only a whole date that ends the line will do. */
const ANY_SENDER =
  /(?:.{0,320}\s)?\w{3},? +(?:\w{3} +\d\d? +[\d:]{5,8}(?: +\S{1,6})? +\d{4}|\d\d? \w{3} \d{4} [\d:]{5,8})(?: +(?:[+-]\d{4}|[A-Z]{3,5}))?\s*/;
/** The line that starts a message. Its time tells it from a body line that begins "From ". Thunderbird may write the word alone. */
export const SEPARATOR = new RegExp(`^From (?:${USUAL.source}|${ANY_SENDER.source}|-?\\s*)$`);
const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;

/** Splits an mbox into its messages. Anything else is one message. */
export async function* splitMbox(chunks: AsyncIterable<Buffer>, isMbox: boolean): AsyncGenerator<StoredMail> {
  let current = { line: 1, lines: [] as string[], size: 0 };
  function* finished() {
    const { line, lines, size } = current;
    if (size > 0) yield { line, bytes: size > MAX_MAIL_BYTES ? null : Buffer.from(lines.join("\n"), "latin1") };
  }

  // As Latin-1, which keeps every byte: each part of a message names its own character set.
  const input = Readable.from(chunks, { objectMode: false }).setEncoding("latin1");
  let line = 0;
  for await (const read of createInterface({ input, crlfDelay: Infinity })) {
    const text = ++line === 1 ? read.replace(BYTE_ORDER_MARK, "") : read;
    if (isMbox && SEPARATOR.test(text)) {
      yield* finished();
      current = { line, lines: [], size: 0 };
    } else if (current.size > 0 || text.trim()) {
      current.size += text.length + 1;
      if (current.size <= MAX_MAIL_BYTES) current.lines.push(isMbox ? text.replace(/^>(>*From )/, "$1") : text);
    }
  }
  yield* finished();
}
