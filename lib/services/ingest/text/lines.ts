import { isUtf8 } from "node:buffer";
import { UserError } from "@/lib/base/errors";
import { ENDLESS_LINE_BYTES, EXCERPT_BYTES, MAX_LINE_BYTES, MIB } from "../input/limits";
import type { ProblemItem } from "../input/reader";

/** A line, or a JSON value that starts on that line. */
export interface Piece {
  line: number;
  text: string;
}

export const LF = 0x0a;
export const CR = 0x0d;

/** Splits on one byte only, since U+2028 and its kin may stand raw inside a string. Empty lines are left out. */
export async function* lines(
  chunks: AsyncIterable<Buffer>,
  { maxBytes = MAX_LINE_BYTES, terminator = LF } = {},
): AsyncGenerator<(Piece | ProblemItem)[]> {
  const pending = new PendingBytes(maxBytes);
  let line = 1;
  for await (const chunk of chunks) {
    const found: (Piece | ProblemItem)[] = [];
    let start = 0;
    while (start < chunk.length) {
      const end = chunk[start] === terminator ? start : chunk.indexOf(terminator, start);
      if (end === -1) break;
      if (end > start || !pending.isEmpty) found.push(pending.finish(line, chunk, start, end));
      line++;
      start = end + 1;
    }
    yield found;
    pending.add(line, chunk.subarray(start));
  }
  if (!pending.isEmpty) yield [pending.finish(line, Buffer.alloc(0), 0, 0)];
}

/** The start of a piece that runs past the end of a chunk. Past the limit it counts bytes without keeping them. */
export class PendingBytes {
  private parts: Buffer[] = [];
  private size = 0;

  constructor(private readonly maxBytes: number) {}

  get isEmpty(): boolean {
    return this.size === 0;
  }

  add(line: number, part: Buffer): void {
    if (this.size <= this.maxBytes && part.length > 0) this.parts.push(part);
    this.size += part.length;
    if (this.size > Math.max(ENDLESS_LINE_BYTES, this.maxBytes)) {
      throw new UserError(`Line ${line} runs on for more than ${ENDLESS_LINE_BYTES / MIB} MiB.`, 413);
    }
  }

  finish(line: number, chunk: Buffer, start: number, end: number): Piece | ProblemItem {
    if (this.isEmpty && end - start <= this.maxBytes) return decode(line, chunk, start, end);
    const size = this.size + end - start;
    const bytes = Buffer.concat([...this.parts, chunk.subarray(start, end)]);
    this.parts = [];
    this.size = 0;
    if (size <= this.maxBytes) return decode(line, bytes, 0, size);
    const problem = `The row is longer than the limit of ${this.maxBytes / MIB} MiB.`;
    return { line, problem, raw: `${bytes.toString("utf8", 0, EXCERPT_BYTES)}…` };
  }
}

function decode(line: number, bytes: Buffer, start: number, end: number): Piece | ProblemItem {
  const text = bytes.toString("utf8", start, end);
  if (text.includes("\uFFFD") && !isUtf8(bytes.subarray(start, end))) {
    return {
      line,
      problem: "The row is not UTF-8 text. Name the file's encoding with --encoding, or save it as UTF-8.",
      raw: text,
    };
  }
  // On any line, since files that were joined with `cat` each bring their own byte order mark.
  return { line, text: text.charCodeAt(0) === 0xfeff ? text.slice(1) : text };
}
