import type { z } from "zod";
import type { Row } from "../reader";
import type { Mapping } from "../settings";
import { columnKey, columnReader, columnsOf } from "./columns";
import { MISSING, shellWord } from "./values";

const COLUMNS_LISTED = 30;

/** What other logs call our fields. They are only ever suggested, since a wrong guess would be a wrong figure. */
const LIKELY_COLUMNS: Record<string, string[]> = {
  at: ["timestamp", "time", "ts", "createdat", "datetime", "date", "when"],
  maker: ["agent", "author", "generator", "producer", "drafter", "model"],
  checker: ["reviewer", "judge", "evaluator", "grader", "approver", "validator"],
  verdict: ["decision", "result", "outcome", "status", "approved", "passed", "pass", "vote"],
  proposal: ["proposalid", "item", "itemid", "task", "taskid", "traceid", "pr"],
  truth: ["label", "groundtruth", "gold"],
  decision: ["result", "outcome", "status", "allowed"],
  token_id: ["token"],
};

export function likelyColumn(field: string, columns: string[]): string | undefined {
  const matching = (key: string) => columns.find((column) => columnKey(column.split(".").at(-1) ?? "") === key);
  return [columnKey(field), ...(LIKELY_COLUMNS[field] ?? [])].map(matching).find(Boolean);
}

/** Says what is wrong with a row's fields, and which flag mends it. */
export function explain(issues: Pick<z.core.$ZodIssue, "path" | "message">[], row: Row, fields: Row, mapping: Mapping) {
  const absent: string[] = [];
  const sentences: string[] = [];
  for (const { path, message } of issues) {
    const field = String(path[0]);
    if (message !== MISSING) sentences.push(`${field}: ${message}.`);
    else if (isLeftToRules(field, mapping))
      sentences.push(
        `${field}: no rule matched this row to give it a value. Add a rule that sets it, or skips the row.`,
      );
    else if (columnReader(mapping.map?.[field] ?? field)(row) === undefined) absent.push(field);
    else
      sentences.push(
        field === "at" ? "at: it is empty. Give undated rows a time with --at." : `${field}: it is empty.`,
      );
  }
  if (absent.length > 0) sentences.push(missingColumns(absent, columnsOf(row), mapping));
  const isGuessedGate = absent.includes("gate") && fields.type === undefined && mapping.type === undefined;
  if (isGuessedGate) sentences.push("If these are a checker's verdicts, add --type verdict.");
  return sentences.join(" ");
}

function isLeftToRules(field: string, { map = {}, rules = [] }: Mapping): boolean {
  const isNamedIn = (entries: object = {}) => Object.keys(entries).some((key) => columnKey(key) === columnKey(field));
  return !isNamedIn(map) && rules.some(({ set }) => isNamedIn(set));
}

function missingColumns(fields: string[], columns: string[], { map = {} }: Mapping): string {
  const wanted = fields.map((field) => (map[field] ? `"${map[field]}" (for ${field})` : `"${field}"`));
  const listed = columns.slice(0, COLUMNS_LISTED).map((column) => column.slice(0, 60));
  const found = `${listed.join(", ") || "none"}${columns.length > COLUMNS_LISTED ? ", …" : ""}`;
  const flags = fields.map((field) => `--map ${shellWord(`${field}=${likelyColumn(field, listed) ?? "COLUMN"}`)}`);
  const fixed = fields.map((field) => (field === "at" ? "--at TIME" : `--set ${field}=VALUE`));
  const remedy = `Add ${flags.join(" ")}, or give every row the same with ${fixed.join(" ")}`;
  return `There is no column ${wanted.join(" or ")}. Columns found: ${found}. ${remedy}.`;
}
