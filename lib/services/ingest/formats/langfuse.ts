import { z } from "zod";
import { columnKey, isRow, type Row } from "@/lib/model/rows/columns";
import type { Head, Input, Reader } from "../input/reader";
import { csvReader } from "../text/csv";
import { csvLayout } from "../text/csv-layout";
import { hasKeys } from "./keys";
import {
  checked,
  event,
  expand,
  followedBy,
  optionalText,
  type RecordPart,
  readRecords,
  tagsOf,
  UNNAMED_MAKER,
} from "./records";
import { outcomeOf } from "./scores";

/** Langfuse's scores: pages of its API (v2 and v3), and its table and bucket exports as JSON or CSV. */
export const langfuseReader: Reader = {
  name: "langfuse",
  recognises: (head) => isScoreJson(head) || isScoreTable(head),
  read(input, context) {
    const { head } = context;
    return /^\s*(?:[[{]|$)/.test(head.text) || isScoreJson(head)
      ? readPages(input, head)
      : expand(csvReader.read(input, context), partsOf);
  },
};

const COMMON_KEYS = ["id", "name", "source", "timestamp"];
const WITHOUT_ZONE = /^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:\.\d+)?$/;

/** Keyed by `columnKey`, since the exports spell their columns in camel case and in snake case. */
const scoreSchema = z.object({
  id: z.string().min(1),
  name: z.string().min(1),
  source: z.string().min(1),
  timestamp: z.union([z.string(), z.number()]),
  datatype: z
    .string()
    .trim()
    .toUpperCase()
    .pipe(z.enum(["NUMERIC", "BOOLEAN", "CATEGORICAL", "TEXT", "CORRECTION"])),
  value: z.unknown().optional(),
  stringvalue: z.unknown().optional(),
  comment: optionalText,
  subject: z.object({ id: optionalText }).nullish(),
  observationid: optionalText,
  traceid: optionalText,
  sessionid: optionalText,
  datasetrunid: optionalText,
  tracename: optionalText,
  environment: z.unknown().optional(),
});
type Score = z.infer<typeof scoreSchema>;

function isScoreJson(head: Head): boolean {
  const hasScore = (under: string, type: string) => hasKeys(head, ...[...COMMON_KEYS, type].map((key) => under + key));
  return hasScore("", "dataType") || hasScore("", "data_type") || hasScore("data.", "dataType");
}

function isScoreTable({ text }: Head): boolean {
  if (!/data.?type/i.test(text) || /^\s*[[{]/.test(text)) return false;
  const columns = csvLayout(text)?.header.cells.map(columnKey) ?? [];
  return [...COMMON_KEYS, "datatype", "value"].every((column) => columns.includes(column));
}

const MORE_PAGES = "more scores exist than this input holds: it ends before Langfuse's last page. Fetch every page";

function readPages(input: Input, head: Head) {
  let meta: unknown;
  const read = readRecords(input, head, (record, raw) => {
    if (Array.isArray(record.data)) meta = record.meta;
    return partsOf(record, raw);
  });
  return followedBy(read, () => (hasNextPage.safeParse(meta).success ? [{ skipped: MORE_PAGES }] : []));
}

const hasNextPage = z.union([
  z.object({ cursor: z.string().min(1) }),
  z.object({ page: z.number(), totalPages: z.number() }).refine(({ page, totalPages }) => page < totalPages),
]);

function* partsOf(record: Row, raw: string): Generator<RecordPart> {
  if (!Array.isArray(record.data)) return yield* scoreParts(record, raw);
  if (record.data.length === 0) yield { skipped: "a page with no scores" };
  for (const score of record.data) yield* scoreParts(score);
}

function scoreParts(record: unknown, raw?: string): Iterable<RecordPart> {
  const keyed = isRow(record) ? Object.entries(record).map(([key, value]) => [columnKey(key), value]) : undefined;
  return checked("a Langfuse score", scoreSchema, keyed ? Object.fromEntries(keyed) : record, function* (score) {
    if (score.datatype === "TEXT" || score.datatype === "CORRECTION") {
      return yield { skipped: "a text or a correction, which is no verdict" };
    }
    const fields = {
      id: score.id,
      at: timeOf(score.timestamp),
      proposal: score.subject?.id ?? score.observationid ?? score.traceid ?? score.sessionid ?? score.datasetrunid,
      maker: score.tracename ?? UNNAMED_MAKER,
      checker: `${score.name.trim()}:${score.source.trim().toLowerCase()}`,
      ...outcomeOf(scoreValue(score)),
      reason: score.comment,
      tags: tagsOf({ environment: score.environment }),
    };
    yield event(fields, record as Row, raw);
  });
}

/** A category's number is 0 unless the score has a config, so only its label can be trusted. */
function scoreValue({ datatype, value, stringvalue }: Score): unknown {
  if (datatype === "CATEGORICAL") return stringvalue === undefined && typeof value === "string" ? value : stringvalue;
  return value === undefined || value === null || value === "" ? stringvalue : value;
}

/** The table export leaves JSON's quotes around a time, and the bucket export writes UTC without saying so. */
function timeOf(timestamp: string | number): string {
  const bare = String(timestamp).trim().replace(/^"|"$/g, "");
  return WITHOUT_ZONE.test(bare) ? `${bare.replace(" ", "T")}Z` : bare;
}
