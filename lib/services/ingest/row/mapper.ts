import type { Mapping, Rule } from "@/lib/model/config/sources";
import type { Row } from "@/lib/model/rows/columns";
import { columnKey, columnReader } from "@/lib/model/rows/columns";
import { FIELD_BY_KEY, ROW_TYPES, type RowType } from "@/lib/model/rows/fields";
import { isSheetError, numberOf, percentageOf, quoted } from "@/lib/model/rows/values";
import { OUTCOME_WORDS, wordKey } from "@/lib/model/rows/words";
import { ruleMatcher, withCaptures } from "./rules";

export type Mapped = { type: RowType; fields: Row } | { skipped: string } | { problem: string };

const TRANSLATED = [...Object.keys(OUTCOME_WORDS), "score"];
const REMEMBERED_COLUMNS = 10_000;
const readTo = columnReader("to");

/** Gives a function from a source's row to our fields: columns by name, then `map`, `set`, `rules` and `words`. */
export function rowMapper(mapping: Mapping): (row: Row) => Mapped {
  const mapped = byField(mapping.map).map(([field, column]) => ({ field, read: columnReader(column) }));
  const fixed = byField(mapping.set);
  const rules = (mapping.rules ?? []).map((rule) => ({ rule, match: ruleMatcher(rule), values: byField(rule.set) }));
  const words = new Map(Object.entries(mapping.words ?? {}).map(([theirs, ours]) => [wordKey(theirs), ours]));
  const fieldOf = columnMatcher(new Set([...mapped.map(({ field }) => field), ...fixed.map(([field]) => field)]));

  return (row) => {
    const fields: Row = {};
    for (const column in row) {
      const field = fieldOf(column);
      const value = field && cell(field, row[column]);
      if (!field || value === undefined) continue;
      if (fields[field] !== undefined && fields[field] !== value) {
        return { problem: `Two columns give "${field}", and differ. Choose one, as in --map ${field}=${column}.` };
      }
      fields[field] = value;
    }
    for (const { field, read } of mapped) fields[field] = cell(field, read(row));
    for (const [field, value] of fixed) fields[field] = cell(field, value);

    let scoring: Scoring = mapping;
    for (const { rule, match, values } of rules) {
      const captures = match(row, fields);
      if (!captures) continue;
      if (rule.skip) return { skipped: "by a rule" };
      for (const [field, value] of values) fields[field] = cell(field, withCaptures(value, captures));
      if (rule.threshold !== undefined) scoring = rule;
    }
    if (words.size > 0) translate(fields, words);
    if (scoring.threshold !== undefined) {
      const score = fields.verdict ?? fields.score;
      // "85%" is read as 0.85, so against a threshold of 70 every percentage would get the same verdict.
      if (scoring.threshold > 1 && percentageOf(score) !== undefined) {
        return {
          problem: `${quoted(score)} is read as ${percentageOf(score)}, so give the threshold as a share too, such as 0.7 for 70%.`,
        };
      }
      fields.verdict = scored(score, scoring);
    }
    const result = typed(fields, mapping.type);
    if ("type" in result && result.type === "send") fields.recipients ??= cell("recipients", readTo(row));
    return result;
  };
}

type Scoring = Pick<Rule, "threshold" | "direction">;

function byField<Value>(entries: Record<string, Value> = {}): [string, Value][] {
  return Object.entries(entries).map(([field, value]) => [FIELD_BY_KEY.get(columnKey(field)) ?? field, value]);
}

/** Gives the field that a column stands for by its name alone, unless the mapping fills that field. */
function columnMatcher(filled: Set<string>): (column: string) => string | null {
  const known = new Map<string, string | null>();
  return (column) => {
    let field = known.get(column);
    if (field === undefined) {
      field = FIELD_BY_KEY.get(columnKey(column)) ?? null;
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
  if (Number.isNaN(value)) return field === "verdict" || field === "score" ? "NaN" : undefined;
  return value ?? undefined;
}

function translate(fields: Row, words: Map<string, unknown>): void {
  for (const field of TRANSLATED) {
    if (fields[field] !== undefined) fields[field] = words.get(wordKey(fields[field])) ?? fields[field];
  }
}

function scored(value: unknown, { threshold = 0, direction }: Scoring): unknown {
  const score = numberOf(value) ?? percentageOf(value);
  if (/^-?(?:nan|inf|infinity)$/.test(wordKey(value))) return "error";
  if (score === undefined) return value;
  return (direction === "higher" ? score >= threshold : score <= threshold) ? "approve" : "reject";
}

function typed(fields: Row, given?: RowType): Mapped {
  const own = fields.type === undefined ? undefined : ROW_TYPES.find((type) => type === wordKey(fields.type));
  if (fields.type !== undefined && !own && !given) {
    const remedy = "If the column means something else, add --type";
    return { problem: `The type ${quoted(fields.type)} cannot be ingested, only ${ROW_TYPES.join(", ")}. ${remedy}.` };
  }
  const type = own ?? given ?? shownType(fields);
  if (type === "verdict") fields.verdict ??= fields.score;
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
