import { withoutBlocks, withoutQuotations } from "./own-text";
import { undecorated, type Vocabulary, wholeWord } from "./vocabulary";

export interface Sentence {
  raw: string;
  /** Without emphasis, square brackets and emoji. */
  text: string;
  isListed: boolean;
  isWholeLine: boolean;
  /** It is a heading that may name one criterion, such as "Tone:". */
  namesCriterion: boolean;
  /** It goes on from a line's "Tone: …", or stands in one criterion's section with another's still to come. */
  isInCriterion: boolean;
}

const LIST_MARK = /^([-*+•]|\d{1,3}[.)]|[A-Za-z][.)]) (?=\S)/;
const TABLE_ROW = /^\| ?([^|]{1,40})\|([^|]{1,200})\|$/;
const FENCED_WORD = /(?<=(?:verdict|decision)[:*\s]{1,8})```\w{0,10}\n(\w{1,30})\n```/gi;
const BREAK =
  /(?<=[.!?][*_]{0,3}) |(?:[,;]| [–—]) (?:so |and )?(?=\**(?:(?:my|the) )?(?:final )?(?:verdict(?::|\*\*:| is )|label:))/i;
const OF_THE_WHOLE =
  /\b(verdict|decision|judge?ment|ruling|answer|result|grade|label|rating|assessment|conclusion|recommendation|outcome|evaluation|classification|overall|final|summary|review|analysis|reason(s|ing)?|rationale|explanation|notes?)\b/i;

/** The judge's own sentences, each with its place in the reply. A tag such as `<verdict>` is given as a label. */
export function sentencesOf(prose: string, vocabulary: Vocabulary): Sentence[] {
  const isWord = (word: string) => wholeWord(word, vocabulary) !== undefined;
  const lines = withoutQuotations(withoutBlocks(prose.replaceAll("：", ": ").replace(FENCED_WORD, "$1")), isWord)
    .replace(/<\/\w{1,30}>|<\w{1,30}>(?=\s{0,20}<)/g, "\n")
    .replace(/<(\w{1,30})>/g, (_, name) => (isWord(name) ? name : `${name}: `))
    .split("\n")
    .map((line) => line.replace(/\s+/g, " ").trim().replace(TABLE_ROW, "$1: $2"))
    .filter(Boolean);
  const inSection = inCriterionSections(lines, isWord);
  return lines.flatMap((line, lineIndex) => {
    const isListed = LIST_MARK.test(line);
    const parts = line.replace(LIST_MARK, "").split(BREAK);
    const isWholeLine = parts.length === 1;
    const opener = (isListed ? /^[^:.]{1,40}[:.]/ : /^[^:.]{1,40}:/).exec(parts[0] ?? "")?.[0];
    const opensWithCriterion = opener !== undefined && !OF_THE_WHOLE.test(opener);
    return parts.flatMap((raw, index) => {
      const text = undecorated(raw) || raw;
      if (!/[\p{L}\p{N}\uFFFC]/u.test(text) && !isWord(raw)) return [];
      const isTitle = /^#|^\*\*[^*]*\*\*$|^\p{L}+( \p{L}+)?$/u.test(raw) && !/[.!]$|:/.test(text) && !isWord(raw);
      const namesCriterion = isWholeLine && (isTitle || text.endsWith(":")) && !OF_THE_WHOLE.test(text);
      const isInCriterion = inSection[lineIndex] === true || (opensWithCriterion && index > 0);
      return [{ raw, text, isListed, isWholeLine, namesCriterion, isInCriterion }];
    });
  });
}

/** For each line, whether it lies between two criteria's headings of the same form. */
function inCriterionSections(lines: string[], isWord: (word: string) => boolean): boolean[] {
  const inside = lines.map(() => false);
  let open: { form: string; index: number } | undefined;
  for (const [index, line] of lines.entries()) {
    const mark = /^(#{1,6} |\d{1,3}[.)] |\*\*(?=[^*]{1,40}\*\*:?$))[^:.]{1,44}[:*]{0,3}$/.exec(line)?.[1];
    if (!mark || isWord(line)) continue;
    const form = mark.replace(/\d+/, "1");
    const isCriterion = !OF_THE_WHOLE.test(line);
    if (isCriterion && open?.form === form) inside.fill(true, open.index, index);
    open = isCriterion ? { form, index } : undefined;
  }
  return inside;
}
