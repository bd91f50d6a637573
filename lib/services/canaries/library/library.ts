import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { messageOf, UserError, validate } from "@/lib/base/errors";
import { packageRoot } from "@/lib/base/package-root";
import { asMessage, contentText, itemDigest, MAX_CONTENT_CHARS } from "@/lib/model/canary/content";
import type { CanaryItem } from "@/lib/model/canary/planted";
import { CONTENT_KINDS } from "@/lib/model/config/canaries";
import { name } from "@/lib/model/config/values";
import { TRUTH_WORDS, wordKey } from "@/lib/model/rows/words";
import { notStoreFile } from "@/lib/store/work/store-files";

export interface LibraryItem extends CanaryItem {
  name: string;
  kind?: (typeof CONTENT_KINDS)[number];
}

export const STARTER = "starter";
const MAX_FILE_BYTES = 16 * 1024 * 1024;
const PROBLEMS_SHOWN = 10;

const itemSchema = z.object({
  id: name,
  truth: z.preprocess((given) => TRUTH_WORDS.get(wordKey(given)), z.enum(["good", "bad"], "Expected bad or good")),
  category: name.nullish(),
  content: z
    .union([z.string().regex(/\S/), z.record(z.string(), z.unknown()), z.array(z.unknown())], "Expected text or JSON")
    .refine((content) => contentText(content).length <= MAX_CONTENT_CHARS, `Over ${MAX_CONTENT_CHARS} characters`),
  defect: z.string().nullish(),
  kind: z.preprocess(wordKey, z.enum(CONTENT_KINDS)).nullish(),
});

/**
 * Reads library files, named relative to `dir`. One bad line refuses them all: a library that quietly lost its hardest
 * items would flatter the checker.
 */
export function readLibrary(names: readonly string[], dir: string): readonly LibraryItem[] {
  const files = names.flatMap((given) => (given === STARTER ? starterFiles() : path.resolve(dir, given)));
  const texts = files.map(readText);
  const known = lastRead.get(files.join("\0"));
  if (known?.texts.every((text, index) => text === texts[index])) return known.items;
  const items = parseLibrary(files, texts);
  lastRead.set(files.join("\0"), { texts, items });
  return items;
}

/** The scheduler asks for every pair's library once a minute, and most pairs share one. */
const lastRead = new Map<string, { texts: string[]; items: LibraryItem[] }>();

function parseLibrary(files: readonly string[], texts: readonly string[]): LibraryItem[] {
  const items = new Map<string, LibraryItem>();
  const problems: string[] = [];
  for (const [index, file] of files.entries()) {
    for (const { place, parse } of entriesOf(texts[index] ?? "")) {
      try {
        const item = itemOf(parse());
        const same = items.get(item.item) ?? item;
        if (same.truth !== item.truth) throw new UserError(`"${same.name}" has the same content and the other truth`);
        items.set(item.item, same);
      } catch (error) {
        problems.push(`${file}, ${place}: ${messageOf(error)}`);
      }
    }
  }
  if (problems.length === 0) return [...items.values()];
  const more = problems.length > PROBLEMS_SHOWN ? [`and ${problems.length - PROBLEMS_SHOWN} more`] : [];
  const lines = [...problems.slice(0, PROBLEMS_SHOWN), ...more];
  throw new UserError(`A canary library has one {"id", "truth", "category", "content"} a line.\n${lines.join("\n")}`);
}

function starterFiles(): string[] {
  return CONTENT_KINDS.map((kind) => path.join(packageRoot(), "seeds", "canaries", `${kind}.jsonl`));
}

function itemOf(value: unknown): LibraryItem {
  const { id, truth, category, content, defect, kind } = validate(itemSchema, value);
  return {
    item: itemDigest(content),
    name: id,
    truth,
    category: category ?? (truth === "bad" ? "uncategorised" : "decoy"),
    source: "library",
    content,
    defect: defect || undefined,
    kind: kind ?? (asMessage(content) ? "message" : undefined),
  };
}

function readText(file: string): string {
  try {
    if (statSync(file).size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES / 1024 / 1024} MiB`);
    const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(notStoreFile(file)));
    if (text.trim() === "") throw new Error("it is empty");
    return text;
  } catch (error) {
    throw new UserError(`Cannot read the canary library ${file}: ${messageOf(error)}`);
  }
}

/** JSON Lines, or one JSON array. */
function entriesOf(text: string): { place: string; parse(): unknown }[] {
  if (!text.trimStart().startsWith("[")) {
    const lines = text.split(/\r\n?|\n/);
    return lines.flatMap((line, index) =>
      line.trim() ? { place: `line ${index + 1}`, parse: () => JSON.parse(line) } : [],
    );
  }
  try {
    const values: unknown[] = JSON.parse(text);
    return values.map((value, index) => ({ place: `item ${index + 1}`, parse: () => value }));
  } catch {
    return [{ place: "as an array", parse: () => JSON.parse(text) }];
  }
}
