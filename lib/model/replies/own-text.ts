/** Stands where text was taken out, so that the words on either side do not join. */
export const GAP = "\uFFFC";

const NAMES = "think|thinking|thought|thoughts|reasoning|reflection|scratchpad|analysis";
const THINKING_TAG = new RegExp(`<(/?)(?:\\w{1,12}:)?(${NAMES})>|[[◁](/?)(think)[\\]▷]`, "gi");
const FINAL_CHANNEL = "<|channel|>final<|message|>";
const QUOTATION = /(?<!\w)"[^"]*"|“[^“”]*”|«[^«»]*»|`[^`\n]+`|(?<!\w)['‘](?:[^'‘’\n]|\b['’]\b){1,300}['’](?!\w)/g;
const ENDS_IN_LABEL = /(:|\b(verdict|decision)( is| [-–—=])?)[\s*_]*$/i;
const REPORTS =
  /\b(says|said|reads|wrote|writes|states|claims|contains|includes|(ends|closes) with|quot\w+|example|e\.g|self-\w+|its own)\b/i;
const NAMES_THE_WORK =
  /^\W*(here is )?(\w+ ){0,2}(draft|message|proposal|mail|email|input|submission|template|format)( text| under review| is| was)?\W*$/i;
const NAMES_THE_REVIEW = /\b(my (\w+ )?(verdict|decision|answer|assessment|review)|evaluat\w+|review of|reading)\b/i;

/** A reply without the model's thinking. Where thinking is never closed, the model had not yet answered. */
export function withoutThinking(reply: string): string {
  const text = reply.includes("<|channel|>") ? (reply.split(FINAL_CHANNEL)[1] ?? "") : reply;
  let kept = "";
  let from = 0;
  let open: string | undefined;
  let depth = 0;
  for (const tag of text.matchAll(THINKING_TAG)) {
    const name = (tag[2] ?? tag[4] ?? "").toLowerCase();
    const closes = Boolean(tag[1] || tag[3]);
    if (open) {
      if (name === open) depth += closes ? -1 : 1;
      if (depth === 0) open = undefined;
    } else if (isQuotedAt(text, tag.index)) {
      continue;
    } else if (closes) {
      // Some servers put the opening tag in the prompt, so that the reply has only the closing one.
      kept = "";
    } else {
      kept += `${text.slice(from, tag.index)}\n`;
      open = name;
      depth = 1;
    }
    from = tag.index + tag[0].length;
  }
  return (open ? "" : kept + text.slice(from)).replace(/<\|\w{1,20}\|>|<\/s>/g, "\n");
}

function isQuotedAt(text: string, index: number): boolean {
  const before = text.slice(Math.max(0, index - 120), index);
  return /(^|[\s(])["“`'][^"”`'\n]*$/.test(before);
}

/** Takes out whatever is in quotation marks, but for one word after a label, as in `Verdict: "FAIL"`. */
export function withoutQuotations(text: string, isVerdictWord: (word: string) => boolean): string {
  return text.replace(QUOTATION, (quotation, index: number) => {
    const inner = quotation.slice(1, -1);
    const isLabelled = ENDS_IN_LABEL.test(text.slice(Math.max(0, index - 24), index));
    return isLabelled && isVerdictWord(inner) ? inner : GAP;
  });
}

/** Whether a line such as "The draft ends with:" announces that someone else's words follow. */
export function introducesQuotation(line: string): boolean {
  const end = line.slice(-160).replace(/[\s*_]+$/, "");
  if (!end.endsWith(":")) return false;
  const sentence = end.split(/[.!?] (?=\p{Lu})/u).at(-1) ?? "";
  return (REPORTS.test(sentence) || NAMES_THE_WORK.test(sentence)) && !NAMES_THE_REVIEW.test(sentence);
}

/** Takes out code fences, block quotations, and the line after one that introduces a quotation. */
export function withoutBlocks(prose: string): string {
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
