import type { Config } from "@/lib/model/config/schema";
import type { Row } from "@/lib/model/rows/columns";
import type { TableHeader } from "@/lib/store/imports/readings";

/** Turns one format into rows. Mapping, validation, identity and storage are the same for all, and happen later. */
export interface Reader {
  /** What `--format` calls it. */
  name: string;
  recognises(head: Head, input: Input): boolean;
  /** Gives items a handful at a time, in bounded memory. A UserError means that the rest cannot be read. */
  read(input: Input, context: ReadContext): AsyncIterable<Item[]>;
}

interface ReadContext {
  head: Head;
  config: Config;
  /** Where the input is a segment of a followed file: the end of what came before it, which may start inside a row. */
  preceding?: Input;
}

/** A file, folder, request or standard input. It can be read more than once. */
export interface Input {
  name: string;
  /** Where it is on disk, for formats that need to seek or list. A small request is only in memory. */
  path?: string;
  isDirectory?: boolean;
  /** Its bytes from the start, unzipped. */
  open(): AsyncIterable<Buffer>;
  /** The share that the latest `open` has read, from 0 to 1. */
  progress?(): number;
}

/** The first 64 KiB of an input. A folder's is empty. */
export interface Head {
  bytes: Buffer;
  /** Without a byte order mark. */
  text: string;
}

export type Item = RowItem | SkippedItem | ProblemItem;

/** One event, under the field names of docs/reference/events.md. Any other field is there for `--map` and `rules` to use. */
export interface RowItem {
  /** The line that it starts on or, in a format without lines, its position. */
  line: number;
  row: Row;
  /** What the source wrote, kept as erasable evidence. */
  raw?: string;
  /** Set where it is too long for one event, and was read only in case it holds a list of them. */
  mustSplit?: boolean;
  /** Of the table that it is a row of. */
  table?: TableHeader;
  /** Its row in a spreadsheet, where cells of several lines make that differ from its line. */
  sheetRow?: number;
}

/** A record that is in order but holds no event, and why, in words that are the same for all of its kind. */
interface SkippedItem {
  line: number;
  skipped: string;
}

export interface ProblemItem {
  line: number;
  problem: string;
  raw?: string;
  sheetRow?: number;
}
