/** A whole string, so that nothing inside one is touched, or a token that `JSON.parse` refuses or rounds. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?NaN|Infinity|-?[\d.]+(?:[eE][+-]?\d+)?/gs;
const LONG_INTEGER = /[:,[]\s*-?\d{16}/;
const NAN = "\0NaN";

/**
 * `JSON.parse`, for JSON as Python writes it, with a bare NaN or Infinity. An integer too long for a double is given
 * as its digits, since two rounded ids could otherwise pass for one.
 */
export function parseJson(text: string): unknown {
  try {
    const value = JSON.parse(text);
    if (!LONG_INTEGER.test(text)) return value;
  } catch (error) {
    if (!/NaN|Infinity/.test(text)) throw error;
  }
  const mended = text.replace(TOKEN, mend);
  return text.includes("NaN")
    ? JSON.parse(mended, (_, value) => (value === NAN ? Number.NaN : value))
    : JSON.parse(mended);
}

function mend(token: string): string {
  if (token === "NaN" || token === "-NaN") return JSON.stringify(NAN);
  if (token === "Infinity") return "1e999";
  return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
}

export function isNestedDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  for (const key in value) if (isNestedDeeperThan(levels - 1, value[key as keyof object])) return true;
  return false;
}
