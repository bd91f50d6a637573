import { escapeRegExp } from "@/lib/base/regexp";

/** A search asks for one phrase many times over. */
let last = { phrase: "", pattern: /(?:)/ };

/** For SQL, whose own LIKE knows the cases of ASCII letters only. Like the search index, it passes over NUL. */
export function includesInAnyCase(text: string, phrase: string): number {
  if (phrase !== last.phrase) {
    last = { phrase, pattern: new RegExp(escapeRegExp(phrase), "iu") };
  }
  return Number(last.pattern.test(text.replaceAll("\0", "")));
}
