export interface TextPart {
  text: string;
  /** `text` is then a label such as "U+200B", standing for characters that would not show. */
  hidden: boolean;
}

const UNSEEN = String.raw`[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`;
const PLAIN_SPACE = String.raw`[ \t\n]|\r\n`;
const PICTURE = String.raw`\p{Extended_Pictographic}`;
const PART_OF_EMOJI = String.raw`(?<=[${PICTURE}])\uFE0F|(?<=${PICTURE}[\uFE0F\p{Emoji_Modifier}]?)\u200D(?=${PICTURE})`;
const HIDDEN_RUN = new RegExp(`((?:(?!${PLAIN_SPACE}|${PART_OF_EMOJI})${UNSEEN})+)`, "u");

const NAMED_IN_A_RUN = 4;

/** Splits text so that what is invisible, or changes the direction of writing, can be shown and cannot act. */
export function markHidden(text: string): TextPart[] {
  return text
    .split(HIDDEN_RUN)
    .map((part, index) => (index % 2 === 1 ? { text: labelOf(part), hidden: true } : { text: part, hidden: false }))
    .filter((part) => part.text !== "");
}

export function hasHidden(text: string): boolean {
  return HIDDEN_RUN.test(text);
}

function labelOf(run: string): string {
  const characters = [...run];
  const named = characters
    .slice(0, NAMED_IN_A_RUN)
    .map((character) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`);
  const more = characters.length - named.length;
  return named.join(" ") + (more > 0 ? ` and ${more} more` : "");
}
