import type { Head } from "../input/reader";

/** A string, with its colon if it is a key, or a brace. A line that opens with a brace starts a new record. */
const TOKEN = /"((?:[^"\\\n]|\\.)*)"?([ \t]*:)?|(\n\{)|[{}]/g;
const LEVELS = 5;

const remembered = new WeakMap<Head, Set<string>>();

/**
 * Whether the JSON at the start of an input has all these keys, as dotted paths that pass through lists. It does not
 * parse, since the head may end inside a record. Rows with our own fields are never another tool's, whatever they add.
 */
export function hasKeys(head: Head, ...paths: string[]): boolean {
  const keys = remembered.get(head) ?? keysIn(head.text);
  remembered.set(head, keys);
  const hasAll = (...wanted: string[]) => wanted.every((path) => keys.has(path));
  return hasAll(...paths) && !hasAll("checker", "verdict") && !hasAll("gate", "decision");
}

function keysIn(text: string): Set<string> {
  const keys = new Set<string>();
  let path: string[] = [];
  for (const [token, key, colon, opensRecord] of text.matchAll(TOKEN)) {
    if (opensRecord) path = [""];
    else if (token === "{") path.push("");
    else if (token === "}") path.pop();
    else if (key && colon && path.length > 0 && path.length <= LEVELS) {
      path[path.length - 1] = key;
      keys.add(path.join("."));
    }
  }
  return keys;
}
