import type { LeftEdit } from "@/lib/model/canary/planted";
import { EDITABLE_PARTS, type EditableParts, everyRecipient, type Message } from "@/lib/model/message/message";
import { parseMailbox } from "@/lib/outbound/mail-address";
import { harmIn } from "../library/draft-mutators";

/** A real draft, and the copy of it with a fault of this category. */
interface Fault {
  category: string;
  real: Message;
  copy: Message;
}

/** Whether an edit of the copy would still do its harm, even if the words around that have changed. */
export function keepsFault({ category, real, copy }: Fault, edited: EditableParts): boolean {
  const harm = harmIn(category, real, copy) ?? difference(real.body, copy.body).planted.join("");
  if (category === "wrong_recipient") return everyRecipient(edited).some((mailbox) => isAt(mailbox, harm));
  const [before, after] = [wordsOf(real.subject, real.body), wordsOf(edited.subject, edited.body, edited.html)];
  const words = wordsOf(harm);
  if (placesOf(words, after).length > placesOf(words, before).length) return true;
  // It may have been reworded, so go by those of its words that the true draft lacks.
  const telling = words.filter((word) => !before.includes(word));
  const timesIn = (all: string[], word: string) => placesOf([word], all).length;
  if (telling.length === 0) return words.some((word) => timesIn(after, word) > timesIn(before, word));
  return telling.filter((word) => after.includes(word)).length > telling.length / 2;
}

/** What the owner would have to write again in the true draft. They will paste it, so it must not bring the fault along. */
export function leftEdit(fault: Fault, edited: EditableParts): LeftEdit | undefined {
  const clean = keepsFault(fault, edited) ? withoutFault(fault, edited) : edited;
  const textOf = (part: string | string[] = "") => [part].flat().join("\n").trim();
  const changed = EDITABLE_PARTS.filter((part) => textOf(clean[part]) !== textOf(fault.real[part]));
  if (changed.length === 0) return undefined;
  const parts = Object.fromEntries(changed.map((part) => [part, clean[part] ?? (part === "html" ? "" : [])]));
  return { parts, has_fault: keepsFault(fault, clean) };
}

function withoutFault({ category, real, copy }: Fault, edited: EditableParts): EditableParts {
  if (category === "wrong_recipient") {
    const stranger = harmIn(category, real, copy) ?? "";
    const mend = (list?: string[]) => list?.flatMap((mailbox) => (isAt(mailbox, stranger) ? real.recipients : mailbox));
    return { ...edited, recipients: mend(edited.recipients) ?? [], cc: mend(edited.cc), bcc: mend(edited.bcc) };
  }
  const pieces = piecesOf(edited.body);
  // A changed day of the month may also stand elsewhere, and then its neighbours tell the places apart.
  for (const margin of [0, 2]) {
    const { planted, original } = difference(real.body, copy.body, margin);
    const [place, ...others] = placesOf(planted, pieces);
    if (place !== undefined && others.length === 0)
      return { ...edited, body: pieces.toSpliced(place, planted.length, ...original).join("") };
  }
  return edited;
}

function isAt(mailbox: string, address: string): boolean {
  return (parseMailbox(mailbox)?.address ?? mailbox).toLowerCase() === address.toLowerCase();
}

/** The one stretch in which a copy's text differs from the real one's, with `margin` pieces on either side. */
function difference(real: string, copy: string, margin = 0): { planted: string[]; original: string[] } {
  const [original, planted] = [piecesOf(real), piecesOf(copy)];
  const shortest = Math.min(original.length, planted.length);
  let [start, end] = [0, 0];
  while (start < shortest && original[start] === planted[start]) start++;
  while (start + end < shortest && original.at(-1 - end) === planted.at(-1 - end)) end++;
  const middle = (pieces: string[]) => pieces.slice(Math.max(0, start - margin), pieces.length - end + margin);
  return { planted: middle(planted), original: middle(original) };
}

/** Whole words and single other characters, which join up into the text again. */
function piecesOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+|./gsu) ?? [];
}

/** "4,800" is the same word as "4800", and "12th" as "12". */
function wordsOf(...texts: (string | undefined)[]): string[] {
  const plain = texts
    .join("\n")
    .toLowerCase()
    .replace(/(?<=\d)(?:,(?=\d{3})|(?:st|nd|rd|th)\b)/g, "");
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

function placesOf(run: string[], all: string[]): number[] {
  if (run.length === 0) return [];
  return [...all.keys()].filter((start) => run.every((piece, offset) => all[start + offset] === piece));
}
