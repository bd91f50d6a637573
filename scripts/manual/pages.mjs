import { filesUnder } from "../lib/run.mjs";

export const TUTORIAL = "docs/getting-started.md";

/** The part of the manual that is read in order. */
export const PAGES = ["README.md", "docs/concepts.md", TUTORIAL, ...filesUnder("docs/guides")];

/** A page's fenced blocks, those inside a list too. */
export function blocksOf(markdown) {
  const blocks = [...markdown.matchAll(/^ *```(\w*)\n(.*?)^ *```$/gms)];
  return blocks.map(([, language, text]) => ({ language, text: text.trim() }));
}

export function commandsOf(script) {
  return script.replace(/\\\n\s*/g, "").split("\n");
}
