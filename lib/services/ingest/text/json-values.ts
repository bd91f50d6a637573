import { MAX_LINE_BYTES } from "../input/limits";
import type { ProblemItem } from "../input/reader";
import { LF, PendingBytes, type Piece } from "./lines";

const [QUOTE, BACKSLASH, COMMA, SPACE, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\, []{}');
const BOM = Buffer.from("\uFEFF");

/**
 * Cuts JSON that is not one value a line into its records, without parsing them: the items of one or more arrays, or
 * indented objects one after another. So an array of any size streams, and one bad item costs only itself.
 */
export async function* jsonValues(
  chunks: AsyncIterable<Buffer>,
  { maxBytes = MAX_LINE_BYTES } = {},
): AsyncGenerator<(Piece | ProblemItem)[]> {
  const pending = new PendingBytes(maxBytes);
  const scanner = new Scanner();
  for await (const chunk of chunks) {
    const found: (Piece | ProblemItem)[] = [];
    const rest = scanner.scan(chunk, (start, end) => found.push(pending.finish(scanner.valueLine, chunk, start, end)));
    yield found;
    pending.add(scanner.valueLine, chunk.subarray(rest));
  }
  if (!pending.isEmpty) yield [pending.finish(scanner.valueLine, Buffer.alloc(0), 0, 0)];
  else if (scanner.inList) yield [{ line: scanner.line, problem: "The array never ends: the file was cut short." }];
}

class Scanner {
  line = 1;
  valueLine = 1;
  inList = false;
  private inValue = false;
  private inString = false;
  private escaped = false;
  private depth = 0;

  /** Reports each value that ends in this chunk. Gives where an unfinished one starts. */
  scan(chunk: Buffer, onValue: (start: number, end: number) => void): number {
    let start = 0;
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index] as number;
      if (this.inValue && this.depth === 0 && !this.inString && endsBareValue(byte)) {
        this.inValue = false;
        onValue(start, index);
      }
      if (byte === LF) this.line++;
      if (!this.inValue) {
        if (this.passesBetweenValues(byte)) continue;
        this.inValue = true;
        this.valueLine = this.line;
        start = index;
      }
      if (this.closesValue(byte)) {
        this.inValue = false;
        onValue(start, index + 1);
      }
    }
    return this.inValue ? start : chunk.length;
  }

  private passesBetweenValues(byte: number): boolean {
    if (byte !== (this.inList ? CLOSE_LIST : OPEN_LIST)) {
      return byte <= (SPACE as number) || byte === COMMA || BOM.includes(byte);
    }
    this.inList = !this.inList;
    return true;
  }

  private closesValue(byte: number): boolean {
    if (this.inString) {
      // A string cannot span lines, so a lost quote does not turn the rest of the file inside out.
      if (byte === LF || (byte === QUOTE && !this.escaped)) this.inString = false;
      this.escaped = byte === BACKSLASH && !this.escaped;
    } else if (byte === QUOTE) this.inString = true;
    else if (byte === OPEN_OBJECT || byte === OPEN_LIST) this.depth++;
    else if (this.depth > 0 && (byte === CLOSE_OBJECT || byte === CLOSE_LIST)) return --this.depth === 0;
    return false;
  }
}

function endsBareValue(byte: number): boolean {
  return byte === COMMA || byte === CLOSE_LIST || byte === LF;
}
