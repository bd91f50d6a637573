import { writeFileSync } from "node:fs";
import path from "node:path";
import type { Store } from "@/lib/store/store";
import { libraryText, PAIR } from "./canaries";
import { reportOf, tempStore } from "./store";

export function canaryStore(config: string, library = libraryText(5)): Store {
  const store = tempStore(config);
  writeIn(store, "library.jsonl", library);
  return store;
}

export function writeIn(store: Store, name: string, text: string): void {
  writeFileSync(path.join(store.dir, name), text);
}

export function pairIn(store: Store, checker = PAIR.checker, window = {}) {
  const pair = reportOf(store, window).pairs.find((candidate) => candidate.checker === checker);
  if (!pair) throw new Error(`The report has no pair with ${checker}`);
  return pair;
}
