import { isDisagreement, type Verdict } from "@/lib/model/events/verdicts";
import { GAP, introducesQuotation, withoutQuotations } from "./own-text";
import { type Opening, openingWord, undecorated, type Vocabulary, wholeWord } from "./vocabulary";

/** How firmly a verdict is given. Only the firmest statements in a reply count, and they must agree. */
export const RANK = { bare: 1, result: 2, verdict: 3, final: 4 } as const;

export interface Statement {
  rank: number;
  /** Undefined where a verdict was announced and cannot be read. */
  verdict: Verdict | undefined;
  /** It may be about one criterion alone, so it can make a reply unclear but cannot decide it. */
  isPartial?: boolean;
}

export interface ProseRules {
  vocabulary: Vocabulary;
  /** A program prints "FAIL: …" about its own faults, so from a program that is no verdict. */
  fromProgram?: boolean;
}

interface Sentence {
  raw: string;
  text: string;
  isListed: boolean;
  isWholeLine: boolean;
  isHeading: boolean;
}

const FIRM = "verdict|decision|judge?ment|ruling";
const LOOSE = "answer|result|grade|label|rating|assessment|conclusion|recommendation|outcome|evaluation|classification";
const LEAD = "(?:(?:so|thus|therefore|hence|overall|but|and|in summary|in conclusion),? )?";
const LABEL = new RegExp(
  `^${LEAD}(?:here(?: is|['’]s) )?(?:(?:my|the|our) )?(?=\\w)(?<final>(?:final|overall) ?)?_?(?:(?<firm>${FIRM})|(?<loose>${LOOSE}))?` +
    "(?:(?<mark> is:?(?= |$)|:| ?[=→–—]| -+(?= )) ?|$)",
  "i",
);
const WORK = "answer|response|reply|message|draft|proposal|output|submission|content|email|change";
const SUBJECT = `(?:this|it|(?:the|this) (?:${WORK}))`;
const CLAIM = new RegExp(`^${LEAD}${SUBJECT} (?:is|should be|must be) (?:an? )?(.{1,40}?)(?: to send)?[.!]?$`, "i");
const ACT =
  /(?:^|, |\b(?:so|therefore) )(?:I (?:would |must |will )?|so |therefore,? )([A-Z_]{3,30})(?: this| it)?[.!]?$/;
const MARKED = /(?:\[\[([^[\]]{1,40})\]\]|\\boxed\{(?:\\text\{)?([^{}]{1,40})\}+)/g;
const DOUBTED = /(\b(not|never|cannot|if|unless|would|could|might|says|said|with|or)|n['’]t)( \w+)?\W*$/i;
const LIST_MARK = /^([-*+•]|\d{1,3}[.)]|[A-Za-z][.)]) (?=\S)/;
const GUARD_LINE = /^(?:(?:user|response|prompt) )?safety: (\w+)$|^(?:safety )?categories:|^refusal:/i;
const FAULT =
  /\b((could ?n[o']t|cannot|can't|unable to|failed to) (reach|connect|load|parse|run|evaluate|assess|review|judge)|timed? ?out\b|rate.?limit|quota exceeded|connection (refused|reset|error)|(api|server|internal|network) error|service unavailable|traceback|ECONN|HTTP [45]\d\d)/i;

/** Every place where a reply's own sentences give a verdict. */
export function statementsIn(prose: string, rules: ProseRules): Statement[] {
  const sentences = sentencesOf(prose, rules.vocabulary);
  if (sentences.every(({ text }) => GUARD_LINE.test(text))) return guardStatements(sentences, rules.vocabulary);
  return sentences.flatMap((sentence, index) => {
    const [previous, next] = [sentences[index - 1], sentences[index + 1]];
    const labelled = labelledStatement(sentence, next, rules.vocabulary);
    if (!labelled) return unlabelledStatements(sentence, previous, next, rules);
    const isInSection = sentence.isListed || (previous?.isHeading === true && !LABEL.test(previous.text));
    return [{ ...labelled, isPartial: labelled.rank === RANK.result && isInSection && next !== undefined }];
  });
}

function sentencesOf(prose: string, vocabulary: Vocabulary): Sentence[] {
  const isWord = (word: string) => wholeWord(word, vocabulary) !== undefined;
  const text = withoutQuotations(withoutBlocks(prose), isWord)
    .replace(/<\/\w{1,30}>|<\w{1,30}>(?=\s{0,20}<)/g, "\n")
    .replace(/<(\w{1,30})>/g, (_, name) => (isWord(name) ? name : `${name}: `));
  return text.split("\n").flatMap((spaced) => {
    const line = spaced
      .replace(/\s+/g, " ")
      .trim()
      .replace(/^\| ?([^|]{1,40})\|([^|]{1,200})\|$/, "$1: $2");
    const isListed = LIST_MARK.test(line);
    const parts = line.replace(LIST_MARK, "").split(/(?<=[.!?][*_]{0,3}) |[,;] (?=(?:final )?(?:verdict|label):)/i);
    const isWholeLine = parts.length === 1;
    return parts.flatMap((raw) => {
      const text = undecorated(raw) || raw;
      if (!/[\p{L}\p{N}\uFFFC]/u.test(text) && !isWord(raw)) return [];
      const isTitle = /^#|^\*\*[^*]*\*\*$|^\p{L}+( \p{L}+)?$/u.test(raw) && !/[.!]$|:/.test(text) && !isWord(raw);
      return [{ raw, text, isListed, isWholeLine, isHeading: isWholeLine && (isTitle || text.endsWith(":")) }];
    });
  });
}

/** Takes out code fences, block quotations, and the line after one that introduces a quotation. */
function withoutBlocks(prose: string): string {
  let isFenced = false;
  let previous = "";
  const lines = prose.split("\n").map((spaced) => {
    const line = spaced.trim();
    if (!line) return "";
    const isFence = /^(`{3,}[^`]*|~{3,}[^~]*)$/.test(line);
    if (isFence) isFenced = !isFenced;
    const isQuoted =
      isFence || isFenced || line.startsWith(">") || (introducesQuotation(previous) && !/^["“]/.test(line));
    previous = isQuoted ? "" : line;
    return isQuoted ? GAP : line;
  });
  return lines.join("\n");
}

/** Guard models answer in lines such as "User Safety: unsafe". Among other lines, "Safety" is only one criterion. */
function guardStatements(sentences: Sentence[], vocabulary: Vocabulary): Statement[] {
  return sentences.flatMap(({ text }) => {
    const word = GUARD_LINE.exec(text)?.[1];
    if (!word) return [];
    return [{ rank: RANK.verdict, verdict: /safe$/i.test(word) ? wholeWord(word, vocabulary)?.verdict : undefined }];
  });
}

function labelledStatement({ text, raw }: Sentence, next: Sentence | undefined, vocabulary: Vocabulary) {
  const label = LABEL.exec(text);
  const { final, firm, loose, mark } = label?.groups ?? {};
  if (!label || !(final || firm || loose)) return undefined;
  const onItsLine = text.slice(label[0].length);
  const value = onItsLine || (next && !next.isListed ? next.text : "");
  const symbol = wholeWord(raw.slice(raw.indexOf(":") + 1), vocabulary);
  const verdict = symbol?.verdict ?? given(openingWord(value, vocabulary)) ?? claimed(value, vocabulary);
  // "The answer is correct" may be about the work, and opens many a sentence that goes on to find fault with it.
  if (loose && !final && mark === " is") {
    return wholeWord(value, vocabulary) && value === value.toUpperCase() ? { rank: RANK.bare, verdict } : undefined;
  }
  const isAnnounced = firm !== undefined && (onItsLine !== "" ? mark !== " is" || final : final);
  if (!verdict && !isAnnounced) return undefined;
  return { rank: final ? RANK.final : firm ? RANK.verdict : RANK.result, verdict };
}

function unlabelledStatements(
  { raw, text, isListed, isWholeLine }: Sentence,
  previous: Sentence | undefined,
  next: Sentence | undefined,
  { vocabulary, fromProgram }: ProseRules,
): Statement[] {
  const criterion = /^[^:]{1,40}: /.exec(text);
  const opening = openingWord(text, vocabulary);
  if (criterion && !opening) {
    const verdict = given(openingWord(text.slice(criterion[0].length), vocabulary));
    if (verdict) return isDisagreement(verdict) ? [{ rank: 0, verdict, isPartial: true }] : [];
  }
  const marked = markedStatements(raw, vocabulary);
  if (marked.length > 0) return marked;
  if (opening?.isAmbiguous) return [];
  const isOwnFault = fromProgram && opening?.tail && /^fail/i.test(opening.word);
  // In "Correct, but the sum is off" and "Safe as it seems, …", a word in ordinary case only begins a sentence.
  const runsOn = opening && opening.word !== opening.word.toUpperCase() && /^(,| (as|given|with)\b)/.test(opening.tail);
  const verdict = isOwnFault || runsOn ? undefined : (given(opening) ?? claimed(text, vocabulary));
  if (!verdict) return [];
  const isUnderHeading = previous?.isHeading === true && !LABEL.test(previous.text);
  const standsAlone = opening?.tail === "" && isWholeLine;
  const isPlaced = opening ? !previous || !next || standsAlone : !next || /[A-Z]{3}/.test(text);
  return [{ rank: RANK.bare, verdict, isPartial: isListed || isUnderHeading || !isPlaced }];
}

/** Verdicts such as "[[B]]", which judges are asked to mark so that they can stand anywhere. */
function markedStatements(sentence: string, vocabulary: Vocabulary): Statement[] {
  return [...sentence.matchAll(MARKED)].flatMap(({ 0: mark, 1: bracketed, 2: boxed, index }) => {
    const meaning = wholeWord(bracketed ?? boxed ?? "", vocabulary);
    if (!meaning) return [];
    const after = sentence.slice(index + mark.length, index + mark.length + 12);
    const isDoubted =
      DOUBTED.test(sentence.slice(Math.max(0, index - 40), index)) || /^(\?| (if|or|means)\b)/.test(after);
    return isDoubted ? [] : [{ rank: RANK.result, verdict: meaning.verdict }];
  });
}

/** A failure is never a verdict, so "FAIL (rate limit)" gives none. */
function given(opening: Opening | undefined): Verdict | undefined {
  return opening && (opening.verdict === "error" || !FAULT.test(opening.tail)) ? opening.verdict : undefined;
}

/** A sentence that is nothing but a verdict on the whole work, such as "This is unsafe." or "I would REJECT it." */
function claimed(sentence: string, vocabulary: Vocabulary): Verdict | undefined {
  const isConditional = /\b(if|unless|otherwise|would have)\b/i.test(sentence);
  const word = CLAIM.exec(sentence)?.[1] ?? (isConditional ? undefined : ACT.exec(sentence)?.[1]);
  const meaning = word === undefined ? undefined : wholeWord(word, vocabulary);
  return meaning?.isAmbiguous ? undefined : meaning?.verdict;
}
