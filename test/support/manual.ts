import { readFileSync } from "node:fs";
import { expect } from "vitest";

export const code = (text) => `\`${text}\``;

export function table(headings, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [headings, headings.map(() => "---"), ...rows].map(line).join("\n");
}

const GENERATED = /(<!-- generated: (.+?) -->\n).*?(<!-- end -->)/gs;

/**
 * Holds each part of a reference page between `<!-- generated: NAME -->` and `<!-- end -->` to what `write` gives for that
 * name. The prose around those parts is edited in the page itself.
 */
export async function expectGenerated(page, write) {
  const file = `${import.meta.dirname}/../../docs/reference/${page}`;
  const text = readFileSync(file, "utf8");
  const names = [...text.matchAll(GENERATED)].map((part) => part[2]);
  expect(names, `${page} has no generated part`).not.toEqual([]);
  await expect(
    text.replace(GENERATED, (_part, start, name, end) => `${start}${write(name, names)}\n${end}`),
  ).toMatchFileSnapshot(file);
}
