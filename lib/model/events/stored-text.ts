// A source's row repeats what its event already holds: the reason, the work, the names and the time. So the ledger stores
// the row with a short reference in place of each. JSON.stringify writes no control character, which leaves those free
// to be the references. Stored texts depend on both lists below: add to their ends, and change nothing in them.

/** The reference to the first is U+000B, and there is room up to U+001F. Long ones come first, since they may quote the rest. */
const FIELDS = [
  "content",
  "input",
  "reason",
  "subject",
  "note",
  "at",
  "proposal",
  "id",
  "content_hash",
  "maker_model",
  "checker_model",
  "maker",
  "checker",
  "verdict",
  "latency_ms",
];
const FIRST_FIELD = 0x0b;

/** The ways in which a row may write a field. A reference is followed by its way's number, from U+0001, unless that is 0. */
const SPELLINGS: ((name: string, value: Value) => string)[] = [
  (name, value) => `\\"${name}\\":${asJson(value)},`,
  (name, value) => `\\"${name}\\":${asJson(value)}}`,
  (name, value) => `\\"${name}\\": ${asJson(value)}, `,
  (_name, value) => asJson(value),
  (_name, value) => escaped(String(value)),
];

type Value = string | number;

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const REFERENCE = /([\x0b-\x1f])([\x01-\x09]?)/g;
const PLAIN = /^[ !#-[\]-~]*$/;
const UNFINISHED_ESCAPE = /\\(?:u\w{0,3})?$/;

const SALT_KEY = '{"salt":"';
const SALT_LENGTH = 22;
const RAW_KEY = ',"raw":"';
/** The salt and the shortened row are stored together, last, under an empty name. */
const ROW_KEY = '"":"';

interface Fields {
  at: number;
  data: object;
  text?: object;
}

/**
 * The form in which the ledger stores an event's salted text. SQL can read every field from it but `salt` and `raw`. A text
 * that does not end with a row is stored as it is.
 */
export function storedText(whole: string, event: Fields): string {
  const text: { raw?: unknown } = event.text ?? {};
  if (typeof text.raw !== "string" || Object.keys(text).at(-1) !== "raw" || !whole.startsWith(SALT_KEY)) return whole;
  const rawStart = whole.lastIndexOf(RAW_KEY);
  let row = whole.slice(rawStart + RAW_KEY.length, -2);
  FIELDS.forEach((name, field) => {
    const value = fieldOf(event, name);
    if (value !== undefined) row = withReference(row, name, field, value);
  });
  const saltEnd = SALT_KEY.length + SALT_LENGTH;
  const others = whole.slice(saltEnd + 2, rawStart + 1);
  return `{${others}${ROW_KEY}${whole.slice(SALT_KEY.length, saltEnd)}${row}"}`;
}

/** The exact text whose digest is in the leaf. A row that was tampered with is given as it is, and so fails that digest. */
export function wholeText({ leaf, text }: { leaf: string; text: string | null }): string | null {
  if (text === null || text.startsWith(SALT_KEY)) return text;
  const rowStart = text.lastIndexOf(ROW_KEY);
  if (rowStart < 0 || !text.startsWith("{")) return text;
  const others = text.slice(1, rowStart);
  const saltStart = rowStart + ROW_KEY.length;
  try {
    const event: Fields = { ...JSON.parse(leaf), text: JSON.parse(`{${others}"":0}`) };
    const rest = text.slice(saltStart + SALT_LENGTH).replace(REFERENCE, (reference, field: string, way: string) => {
      const name = FIELDS[field.charCodeAt(0) - FIRST_FIELD] ?? "";
      const value = fieldOf(event, name);
      const spell = SPELLINGS[way ? way.charCodeAt(0) : 0];
      return value === undefined || !spell ? reference : spell(name, value);
    });
    return `${SALT_KEY}${text.slice(saltStart, saltStart + SALT_LENGTH)}",${others}"raw":"${rest}`;
  } catch {
    return text;
  }
}

function withReference(row: string, name: string, field: number, value: Value): string {
  for (let way = 0; way < SPELLINGS.length; way++) {
    const written = SPELLINGS[way]?.(name, value) ?? "";
    const start = written.length > 2 ? row.indexOf(written) : -1;
    if (start < 0) continue;
    // SQLite could not read a text in which a reference cuts an escape in two.
    if (!written.startsWith('\\"') && UNFINISHED_ESCAPE.test(row.slice(Math.max(0, start - 5), start))) continue;
    const reference = String.fromCharCode(FIRST_FIELD + field) + (way > 0 ? String.fromCharCode(way) : "");
    return row.slice(0, start) + reference + row.slice(start + written.length);
  }
  return row;
}

function fieldOf({ at, data, text }: Fields, name: string): Value | undefined {
  if (name === "at") return new Date(at).toJSON() ?? undefined;
  const value = (text as Record<string, unknown>)[name] ?? (data as Record<string, unknown>)[name];
  return typeof value === "string" || Number.isFinite(value) ? (value as Value) : undefined;
}

/** A value as a row of JSON writes it, inside the JSON string that holds the row. */
function asJson(value: Value): string {
  return typeof value === "number" ? String(value) : `\\"${PLAIN.test(value) ? value : escaped(escaped(value))}\\"`;
}

function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
