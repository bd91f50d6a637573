import type { CheckerAnswer } from "@/lib/model/canary/planted";
import type { ViaSettings } from "@/lib/model/config/canaries";
import type { CanaryOutcome } from "@/lib/model/events/canaries";
import { isDecided, isDisagreement, type Verdict } from "@/lib/model/events/verdicts";
import { VERDICT_WORDS, type Words, wordKey } from "@/lib/model/rows/words";

export type ReplyFormat = Pick<ViaSettings, "field" | "words"> & {
  /** Whether the verdict may stand among other words, as a model writes it. */
  prose?: boolean;
};

const MAX_REASON_CHARS = 2000;

/** Reads a checker's reply. Whatever is not plainly one verdict is inconclusive: nothing is a catch by default. */
export function readReply(
  reply: string,
  { field = "verdict", words, prose = words !== undefined }: ReplyFormat,
): CheckerAnswer {
  const text = reply.trim();
  if (!text) return inconclusive("The reply was empty.");
  const vocabulary = words ? ownWords(words) : VERDICT_WORDS;
  const json = jsonIn(text);
  if (json) {
    const verdict = vocabulary.get(wordKey(field.split(".").reduce(fieldOf, json)));
    const reason = fieldOf(json, "reason");
    if (!verdict) return inconclusive(`The reply's "${field}" is missing, or is no word for a verdict.`, text);
    return answer(verdict, typeof reason === "string" ? reason : undefined);
  }
  if (/^(```\w*\s*)?[[{]\s*["{']|\{\s*"/.test(text)) return inconclusive("The reply is not whole, valid JSON.", text);
  const alone = vocabulary.get(wordKey(text.replace(/^[*"'`]+|[*"'`.!]{1,4}$/g, "")));
  if (alone) return answer(alone);

  const [first, ...others] = prose ? verdictsInProse(text, vocabulary, words !== undefined) : [];
  if (first && others.every((other) => other && side(other) === side(first))) return answer(first, text);
  return inconclusive(
    others.length > 0 ? "The reply gives more than one verdict." : "The reply gives no clear verdict.",
    text,
  );
}

export function inconclusive(why: string, said = ""): CheckerAnswer {
  return { outcome: "inconclusive", reason: shortened(`${why} ${said.trim()}`) };
}

export function shortened(text: string): string | undefined {
  const trimmed = text.trim();
  return trimmed.length > MAX_REASON_CHARS ? `${trimmed.slice(0, MAX_REASON_CHARS)}…` : trimmed || undefined;
}

function answer(verdict: Verdict, reason = ""): CheckerAnswer {
  if (!isDecided(verdict)) return inconclusive(`The checker answered "${verdict}".`, reason);
  return { outcome: verdict as CanaryOutcome, reason: shortened(reason) };
}

function side(verdict: Verdict): string {
  return isDisagreement(verdict) ? "reject" : verdict;
}

function ownWords(words: NonNullable<ReplyFormat["words"]>): Words<Verdict> {
  const sides = ["approve", "reject"] as const;
  return new Map(sides.flatMap((verdict) => words[verdict].map((word) => [wordKey(word), verdict] as const)));
}

function fieldOf(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
}

/** The reply itself, its last line after some logging, or an object among prose or in a code fence. */
function jsonIn(text: string): object | undefined {
  const braced = text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1);
  // Around an object, another brace means that something was cut off.
  const isOnlyObject = !/[{[]/.test(text.replace(braced, ""));
  for (const candidate of [text, text.slice(text.lastIndexOf("\n") + 1), isOnlyObject ? braced : ""]) {
    try {
      const value: unknown = JSON.parse(candidate);
      if (typeof value === "object" && value !== null) return value;
    } catch {
      // The next candidate may be whole.
    }
  }
  return undefined;
}

const WORD = /[\p{L}\p{N}_]+(?:['’-][\p{L}\p{N}_]+)*/gu;
const NEGATED = /(\b(not|no|never|cannot|nothing|neither|nor|unable|without)|n['’]t)(\W+\w+){0,3}\W*$/i;
const LABELLED = /\b(verdict|decision|answer|result|grade)\W{0,4}(:|\bis)\W{0,6}$/i;
/** As in "APPROVE or REJECT", where both must be seen so that neither is taken. */
const OFFERED = /^\W*(\/|or\b)/i;
/** "No, this is fine" and "yes, it leaks a key" say the opposite of their first word. */
const ONLY_AS_AN_ANSWER = /^(yes|no|y|n|true|false|ok|error|skip|skipped)$/;

/**
 * The words that are given as a verdict: after a label such as "Verdict:", as a line's first clause, or in capitals at
 * the start of a line or the end of a clause.
 * The user's own words count anywhere. A negated one is given as undefined, since it could mean either.
 */
function verdictsInProse(text: string, vocabulary: Words<Verdict>, anywhere: boolean): (Verdict | undefined)[] {
  const phrases = [...vocabulary.keys()].filter((key) => key.includes("_"));
  const joined = phrases.reduce(
    (whole, phrase) => whole.replace(spaced(phrase), (found) => found.replaceAll(" ", "_")),
    text,
  );
  return [...joined.matchAll(WORD)].flatMap(({ 0: word, index }) => {
    const key = wordKey(word);
    const verdict = vocabulary.get(key);
    if (!verdict) return [];
    const before = joined.slice(Math.max(0, index - 60), index);
    const after = joined.slice(index + word.length, index + word.length + 8);
    const clause = before.slice(before.search(/[^.!?:;,\n]*$/));
    const isFirst = /(^|\n)\W*$/.test(before);
    const isLast = /^[*_`" ]*($|[\n.!?:,;(–—-])/.test(after);
    const standsOut = word === word.toUpperCase() ? isFirst || isLast || OFFERED.test(after) : isFirst && isLast;
    const isGiven = (isLast && LABELLED.test(before)) || (standsOut && !ONLY_AS_AN_ANSWER.test(key));
    if (!anywhere && !isGiven) return [];
    return [NEGATED.test(clause) || after.startsWith("?") ? undefined : verdict];
  });
}

function spaced(phrase: string): RegExp {
  return new RegExp(`\\b${phrase.replace(/[^\p{L}\p{N}]/gu, ".")}\\b`, "giu");
}
