import { messageOf } from "@/lib/base/errors";
import { count } from "@/lib/base/format";
import { isRow } from "@/lib/model/rows/columns";
import { isNestedDeeperThan, parseJson } from "@/lib/model/rows/parse-json";
import { HEAD_BYTES } from "../input/input";
import { EXCERPT_BYTES, MAX_CONTAINERS, MAX_LINE_BYTES, MAX_NESTING, MAX_REQUEST_BYTES } from "../input/limits";
import type { Head, Input, Item, ProblemItem, Reader, RowItem } from "../input/reader";
import { jsonValues } from "./json-values";
import { CR, LF, lines, type Piece } from "./lines";

const ARRAY = /^\s*\[\s*(?:[{\]]|$)/;
const INDENTED_OBJECT = /^\s*\{[^\n]*(?<!\}\s?)\r?\n\s*"/;
/** One large object around a list of rows. */
const OPENS_A_LIST = /^\s*\{[^[]*\[\s*\{/;
const OBJECT_LINE = /^[ \t]*\{\s*["}]/m;

/** JSON Lines, an array of objects, or indented objects one after another. */
export const jsonReader: Reader = {
  name: "json",
  recognises: ({ text }) => looksLikeJson(text),
  read(input, { head }) {
    if (
      head.bytes.length < HEAD_BYTES ||
      !(OPENS_A_LIST.test(head.text) && (spansLines(head) || !head.bytes.includes(LF)))
    )
      return readJson(input, head);
    const marked = (item: RowItem) => [{ ...item, mustSplit: (item.raw?.length ?? 0) > MAX_LINE_BYTES }];
    return readJson(input, head, marked, { maxBytes: MAX_REQUEST_BYTES });
  },
};

/**
 * Reads each JSON object of an input and hands it to `convert`, which is all that a reader of a JSON format has to
 * write. What is not a JSON object becomes a problem, and the reading goes on.
 */
export async function* readJson(
  input: Input,
  head: Head,
  convert?: (record: RowItem) => Item[],
  { maxBytes = MAX_LINE_BYTES } = {},
): AsyncGenerator<Item[]> {
  const split: typeof lines = spansLines(head) ? jsonValues : lines;
  const terminator = !head.bytes.includes(LF) && head.bytes.includes("}\r{") ? CR : LF;
  for await (const pieces of split(input.open(), { maxBytes, terminator })) {
    const items: Item[] = [];
    for (const piece of pieces) {
      const item = "text" in piece ? recordOf(piece) : piece;
      if (!item) continue;
      if (convert && "row" in item) for (const converted of convert(item)) items.push(converted);
      else items.push(item);
    }
    yield items;
  }
}

/** Judged by more than the first line, which may be cut off or a banner. */
export function looksLikeJson(text: string): boolean {
  return /^\s*(?:\{|\[\s*(?:[[{\]\d]|$))/.test(text) || OBJECT_LINE.test(text);
}

export function spansLines({ text }: Head): boolean {
  return ARRAY.test(text) || INDENTED_OBJECT.test(text);
}

function recordOf({ line, text }: Piece): RowItem | ProblemItem | undefined {
  const raw = text.trim();
  if (raw === "") return undefined;
  if (raw.length > MAX_CONTAINERS && countContainers(raw) > MAX_CONTAINERS) {
    const problem = `The record holds more than ${count(MAX_CONTAINERS)} objects and lists.`;
    return { line, problem, raw: `${raw.slice(0, EXCERPT_BYTES)}…` };
  }
  const tooDeep = () => ({ line, raw, problem: `The row is nested more than ${MAX_NESTING} levels deep.` });
  try {
    const row = parseJson(raw);
    if (isNestedDeeperThan(MAX_NESTING, row)) return tooDeep();
    return isRow(row) ? { line, row, raw } : { line, raw, problem: "The row is JSON, but not an object." };
  } catch (error) {
    if (error instanceof RangeError) return tooDeep();
    const cause = raw.startsWith("{") && !raw.endsWith("}") ? "it is cut short" : messageOf(error);
    return { line, raw, problem: `The row is not valid JSON: ${cause}.` };
  }
}

function countContainers(text: string): number {
  let found = 0;
  for (const opener of "{[") for (let at = text.indexOf(opener); at !== -1; at = text.indexOf(opener, at + 1)) found++;
  return found;
}
