import { parseJson } from "./parse-json";

/** What is left of a column's name without its case, spaces and punctuation, so that "Maker Model" is `maker_model`. */
export function columnKey(column: string): string {
  return column.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Gives a function that finds a column, or a dotted path such as `review.scores.0.value`, in a row. */
export function columnReader(column: string): (row: Row) => unknown {
  const steps = stepsOf(column);
  return (row) => {
    if (Object.hasOwn(row, column)) return row[column];
    const nested = steps.length > 1 ? valueAt(row, steps) : undefined;
    return nested === undefined ? child(row, column) : nested;
  };
}

/** A key may itself hold dots, as in `scores.gpt-3.5-turbo`. */
function valueAt(parent: unknown, steps: string[]): unknown {
  if (steps.length === 0) return parent;
  for (let length = 1; length <= steps.length; length++) {
    const next = child(parent, steps.slice(0, length).join("."));
    const value = next === undefined ? undefined : valueAt(next, steps.slice(length));
    if (value !== undefined) return value;
  }
  return undefined;
}

export function stepsOf(path: string): string[] {
  return path.split(/[.[\]]+/).filter(Boolean);
}

/** The columns of a row, with nested ones as dotted paths. */
export function columnsOf(row: Row, levels = 4): string[] {
  return Object.entries(row).flatMap(([column, value]) =>
    isRow(value) && levels > 1 ? columnsOf(value, levels - 1).map((inner) => `${column}.${inner}`) : [column],
  );
}

export function child(parent: unknown, name: string): unknown {
  const value = typeof parent === "string" ? embeddedJson(parent) : parent;
  if (Array.isArray(value)) return /^-?\d+$/.test(name) ? value.at(Number(name)) : undefined;
  if (!isRow(value)) return undefined;
  if (Object.hasOwn(value, name)) return value[name];
  // Without its punctuation, `judges.*` would be taken for the list `judges` itself.
  if (name.includes("*")) return undefined;
  const key = columnKey(name);
  const match = Object.keys(value).find((column) => columnKey(column) === key);
  return match === undefined ? undefined : value[match];
}

/** A CSV export holds an object or a list as JSON in one cell. */
export function embeddedJson(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

export type Row = Record<string, unknown>;

export function isRow(value: unknown): value is Row {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
