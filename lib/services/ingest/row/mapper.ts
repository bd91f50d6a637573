import type { Mapping } from "@/lib/model/config/sources";
import type { Row } from "@/lib/model/rows/columns";
import { columnReader, embeddedJson, isRow } from "@/lib/model/rows/columns";
import { fieldNamed, ROW_TYPES, type RowType } from "@/lib/model/rows/fields";
import { isSheetError, quoted } from "@/lib/model/rows/values";
import { OUTCOME_WORDS, wordKey } from "@/lib/model/rows/words";
import type { Scoring } from "./outcome";
import { readOutcome } from "./outcome";
import { ruleMatcher, withCaptures } from "./rules";

export type Mapped = { type: RowType; fields: Row } | { skipped: string } | { problem: string };

const TRANSLATED = [...Object.keys(OUTCOME_WORDS), "score"];
const REMEMBERED_COLUMNS = 10_000;
const readTime = columnReader("time");
const DATE_ALONE = /^\s*\d{1,4}[./-]\d{1,2}[./-]\d{1,4}\s*$/;
const TIME_OF_DAY = /^\s*\d{1,2}:\d\d(?::[\d.]+)?(?:\s?[ap]m)?\s*$/i;
const readTo = columnReader("to");

/** Gives a function from a source's row to our fields: columns by name, then `map`, `set`, `rules` and `words`. */
export function rowMapper(mapping: Mapping): (row: Row) => Mapped {
  const mapped = byField(mapping.map).map(([field, column]) => ({ field, read: columnReader(column) }));
  const fixed = byField(mapping.set);
  const rules = (mapping.rules ?? []).map((rule) => ({ rule, match: ruleMatcher(rule), values: byField(rule.set) }));
  const words = new Map(Object.entries(mapping.words ?? {}).map(([theirs, ours]) => [wordKey(theirs), ours]));
  const replyWords =
    mapping.words && Object.fromEntries(Object.entries(mapping.words).map(([theirs, ours]) => [theirs, String(ours)]));
  const fieldOf = columnMatcher(new Set([...mapped.map(({ field }) => field), ...fixed.map(([field]) => field)]));

  return (row) => {
    const fields: Row = {};
    let isNull = false;
    for (const column in row) {
      const field = fieldOf(column);
      isNull ||= row[column] === null && isOutcome(field);
      const value = field && cell(field, row[column]);
      if (!field || value === undefined) continue;
      if (fields[field] !== undefined && fields[field] !== value) {
        return { problem: `Two columns give "${field}", and differ. Choose one, as in --map ${field}=${column}.` };
      }
      fields[field] = value;
    }
    for (const { field, read } of mapped) {
      const value = read(row);
      isNull ||= value === null && isOutcome(field);
      fields[field] = cell(field, value);
    }
    joinTime(fields, row);
    for (const [field, value] of fixed) fields[field] = cell(field, value);

    let scoring: Scoring = mapping;
    for (const { rule, match, values } of rules) {
      const captures = match(row, fields);
      if (!captures) continue;
      if (rule.skip) return { skipped: "by a rule" };
      for (const [field, value] of values) fields[field] = cell(field, withCaptures(value, captures));
      if (rule.direction !== undefined) scoring = { scale: mapping.scale, ...rule };
    }
    if (words.size > 0) translate(fields, words);
    gatherTags(fields);
    if (scoring.threshold !== undefined) fields.verdict ??= fields.score;
    const result = typed(fields, mapping.type);
    if (!("type" in result)) return result;
    if (result.type === "send") fields.recipients ??= cell("recipients", readTo(row));
    if (result.type !== "verdict") return result;
    // A field that is there and null is what a crashed judge leaves.
    if (isNull && fields.score === undefined) fields.verdict ??= "error";
    const problem = readOutcome(fields, scoring, replyWords);
    return problem ? { problem } : result;
  };
}

function isOutcome(field: string | null): boolean {
  return field === "verdict" || field === "score";
}

/** Puts each `tags.NAME` into `tags`. */
function gatherTags(fields: Row): void {
  for (const field in fields) {
    if (!field.startsWith("tags.") || fields[field] === undefined) continue;
    const others = typeof fields.tags === "string" ? embeddedJson(fields.tags) : fields.tags;
    fields.tags = { ...(isRow(others) && others), [field.slice("tags.".length)]: fields[field] };
  }
}

/** A sheet often has the day in one column and the time of day in another. */
function joinTime(fields: Row, row: Row): void {
  if (typeof fields.at !== "string" || !DATE_ALONE.test(fields.at)) return;
  const time = readTime(row);
  if (typeof time === "string" && TIME_OF_DAY.test(time)) fields.at = `${fields.at.trim()} ${time.trim()}`;
}

function byField<Value>(entries: Record<string, Value> = {}): [string, Value][] {
  return Object.entries(entries).map(([field, value]) => [fieldNamed(field) ?? field, value]);
}

/** Gives the field that a column stands for by its name alone, unless the mapping fills that field. */
function columnMatcher(filled: Set<string>): (column: string) => string | null {
  const known = new Map<string, string | null>();
  return (column) => {
    let field = known.get(column);
    if (field === undefined) {
      field = fieldNamed(column) ?? null;
      if (field && filled.has(field)) field = null;
      if (known.size < REMEMBERED_COLUMNS && column.length < 100) known.set(column, field);
    }
    return field;
  };
}

/** An empty cell, null and NaN all mean no value, but 0 and false are values. A NaN score tells of a broken judge. */
function cell(field: string, value: unknown): unknown {
  if (typeof value === "string") {
    const text = value.trim();
    // An outcome keeps a spreadsheet's error, so that `words` can say what it means.
    return text === "" || (isSheetError(text) && !TRANSLATED.includes(field)) ? undefined : value;
  }
  if (Number.isNaN(value)) return isOutcome(field) ? "NaN" : undefined;
  return value ?? undefined;
}

function translate(fields: Row, words: Map<string, unknown>): void {
  for (const field of TRANSLATED) {
    if (fields[field] !== undefined) fields[field] = words.get(wordKey(fields[field])) ?? fields[field];
  }
}

function typed(fields: Row, given?: RowType): Mapped {
  const own = fields.type === undefined ? undefined : ROW_TYPES.find((type) => type === wordKey(fields.type));
  if (fields.type !== undefined && !own && !given) {
    const remedy = "If the column means something else, add --type";
    return { problem: `The type ${quoted(fields.type)} cannot be ingested, only ${ROW_TYPES.join(", ")}. ${remedy}.` };
  }
  const type = own ?? given ?? shownType(fields);
  return { type, fields };
}

function shownType(fields: Row): RowType {
  if (fields.verdict !== undefined) return "verdict";
  if (fields.truth !== undefined) return "label";
  if (fields.checker !== undefined) return "verdict";
  if (fields.decision !== undefined) return "gate";
  if (fields.gate === undefined) return "verdict";
  return fields.frozen === undefined ? "gate" : "freeze";
}
