import type { Rule } from "@/lib/model/config/sources";
import type { Row } from "@/lib/model/rows/columns";
import { columnReader } from "@/lib/model/rows/columns";

/**
 * Gives a function that tests a row, and gives what each `*` matched. A name in `when` is a column of the row or,
 * failing that, one of our fields as mapped.
 */
export function ruleMatcher(rule: Rule): (row: Row, fields: Row) => string[] | undefined {
  const conditions = Object.entries(rule.when).map(([column, patterns]) => ({
    read: columnReader(column),
    patterns: patterns.map((pattern) => String(pattern).trim().toLowerCase().split("*")),
  }));
  return (row, fields) => {
    const captures: string[] = [];
    for (const { read, patterns } of conditions) {
      const value = read(row) ?? read(fields) ?? "";
      const text = (typeof value === "object" ? JSON.stringify(value) : String(value)).trim();
      const matched = patterns.map((parts) => matchWildcards(text, parts)).find(Boolean);
      if (!matched) return undefined;
      captures.push(...matched);
    }
    return captures;
  };
}

/** Puts what the first `*` matched in place of `$1`, and so on. */
export function withCaptures(value: unknown, captures: string[]): unknown {
  if (typeof value !== "string") return value;
  return value.replace(/\$([1-9])/g, (written, index) => captures[index - 1] ?? written);
}

/** Without a regular expression, whose backtracking a long value could make endless. */
function matchWildcards(text: string, [start = "", ...parts]: string[]): string[] | undefined {
  const lower = text.toLowerCase();
  if (parts.length === 0) return lower === start ? [] : undefined;
  if (!lower.startsWith(start)) return undefined;
  const captures: string[] = [];
  let position = start.length;
  for (const [index, part] of parts.entries()) {
    const found = index === parts.length - 1 ? lower.length - part.length : lower.indexOf(part, position);
    if (found < position || !lower.startsWith(part, found)) return undefined;
    captures.push(text.slice(position, found).trim());
    position = found + part.length;
  }
  return captures;
}
